"""Data folders for the benchmarks of search: made by Vitrine's own commands, without analysing a picture twice."""

import os
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from vitrine.modeling.corpus import Document
from vitrine.modeling.encoder import DEFAULT_NAME

DATABASE = "vitrine.sqlite3"
READ = """
import pickle, sys
from vitrine.collection.models import Work
from vitrine.modeling import analyses, training
works = Work.objects.public().order_by("pk")
documents = analyses.documents(works, training.current_methods())
pickle.dump(dict(zip(works.values_list("identifier", flat=True), documents)), sys.stdout.buffer)
"""


class Home:
    """A catalogue imported into a folder, with the analyses of another folder where they fit. Made once, then kept."""

    def __init__(self, folder: Path, catalogue: Path, *, encoder: bool, analysed: Path | None) -> None:
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        self.environment = inherited | {
            "VITRINE_HOME": str(folder),
            "VITRINE_ENCODER": DEFAULT_NAME if encoder else "none",
        }
        if not (imported := folder / "imported").exists():
            self.run("import_works", catalogue)
            if analysed:
                # Never its model, which may have learned the tags that this catalogue hides.
                with closing(sqlite3.connect(folder / DATABASE)) as database, database:
                    database.execute("attach ? as other", [str(analysed / DATABASE)])
                    database.execute("insert or ignore into modeling_analysis select * from other.modeling_analysis")
            imported.touch()

    def run(self, *arguments: object) -> bytes:
        command = [sys.executable, "-m", "vitrine", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, stdout=subprocess.PIPE, check=True).stdout

    def documents(self) -> dict[str, Document]:
        """The works by their identifiers, as training sees them."""
        return pickle.loads(self.run("shell", "--verbosity", "0", "--command", READ))
