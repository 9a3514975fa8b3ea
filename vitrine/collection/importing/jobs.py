"""Starting an import as a job."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from vitrine.collection.importing.options import Options
from vitrine.jobs import work
from vitrine.jobs.models import Job


def start(source: str, options: Options, user: Any = None) -> Job:
    """Asking again for an import that is under way returns the same job."""
    params = {"source": source, "options": asdict(options)}
    digest = hashlib.sha256(json.dumps(params, sort_keys=True).encode()).hexdigest()
    return work.enqueue("import", params, key=f"import:{digest[:32]}", user=user)
