"""EM through real workers that share nothing but PostgreSQL and Redis."""

import json
from contextlib import ExitStack, closing

from tests.factories import write_catalogue
from tests.services import Installation

TRAINER = """
import json, numpy as np
from django.conf import settings
from vitrine.jobs import running, work
from vitrine.modeling import training, versions
from vitrine.modeling.tree import shards

shards.SHARD_WORKS, running.HEAD_START_SECONDS = 7, 1000
settings.VITRINE_JOBS_IN_PROCESS = True

def trained(threshold):
    Publication.objects.update(live=None)  # no warm start
    settings.VITRINE_SHARED_EM_WORKS = threshold
    job = training.start()
    assert work.run_here(job).state == "done", job.error
    return versions.model(versions.live()).tree

alone, shared = trained(10**9), trained(0)
assert len(alone.parents) > 1
for name, value in alone.parameters.to_bundle().items():
    np.testing.assert_allclose(shared.parameters.to_bundle()[name], value, rtol=1e-3, atol=1e-5, err_msg=name)
np.testing.assert_allclose(shared.model.history_, alone.model.history_, rtol=1e-5)
assert not Chunk.objects.filter(version=None).exists()
print(json.dumps(list(Job.objects.filter(kind="em_statistics").values_list("state", flat=True))))
"""


def test_training_on_three_machines_gives_the_model_that_one_process_does(tmp_path, postgres, redis_server):
    servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url}
    trainer = Installation(tmp_path / "trainer", **servers)
    trainer.run("import_works", write_catalogue(trainer.folder, 40))
    with ExitStack() as stack:
        machines = [stack.enter_context(closing(Installation(tmp_path / name, **servers))) for name in "ab"]
        workers = [machine.start("run_worker", "default") for machine in machines]
        for worker in workers:
            worker.wait_for("is ready")
        parts = json.loads(trainer.python(TRAINER))
    assert len(parts) >= 4
    assert set(parts) == {"done"}
    assert sum(worker.output.count("em_statistics") for worker in workers) == 2 * len(parts)
