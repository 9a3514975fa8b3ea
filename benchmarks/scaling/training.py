"""Trains in one process, and gives each stage's time, the peak memory and the disk used.

python -m benchmarks.scaling.training
"""

import resource
import time

from django.conf import settings
from django.db import connection

from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.modeling import training

TABLES = {"collection_work": "records", "modeling_analysis": "analyses", "modeling_chunk": "stored models"}


def main() -> None:
    settings.VITRINE_JOBS_IN_PROCESS = True
    start = time.perf_counter()
    job = work.run_here(training.start())
    assert job.state == "done", job.error
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"  Training: {time.perf_counter() - start:.0f} s, {time.process_time():.0f} s of CPU, {megabytes:.0f} MB")
    print("   ", ", ".join(f"{name} {seconds:.0f} s" for name, seconds in job.stages if seconds >= 0.5))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
            for table, name in TABLES.items():
                cursor.execute("SELECT pg_total_relation_size(%s)", [table])
                print(f"    Disk for {name}: {cursor.fetchone()[0] / Work.objects.count() / 1000:.1f} KB a work")


if __name__ == "__main__":
    main()
