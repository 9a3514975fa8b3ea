import os
import signal
import time
from contextlib import nullcontext
from pathlib import Path

from django.contrib.auth.models import Group
from django.db import transaction

from vitrine.jobs import work


@work.handler("square")
def square(run):
    if run.params["n"] < 0:
        raise work.Failure("It is negative.")
    return {"square": run.params["n"] ** 2}


@work.handler("squares", queue="training")
def squares(run):
    if not run.state:
        run.state["asked"] = True
        run.wait_for("Squaring", [("square", {"n": n}) for n in run.params["numbers"]])
    return {"sum": sum(child.result["square"] for child in run.job.children.filter(state="done"))}


@work.handler("shared_squares", queue="training")
def shared_squares(run):
    numbers = run.params["numbers"]
    for _ in range(2):
        with run.sharing(("square", {"n": n}) for n in numbers[1:]) as parts:
            own = numbers[0] ** 2
        numbers = [own, *(part.result["square"] for part in parts)]
    return {"numbers": numbers}


@work.handler("crash")
def crash(run):
    os.kill(os.getpid(), signal.SIGKILL)


@work.handler("fragile")
def fragile(run):
    """Crashes on every item that is called bad."""
    set_aside = []
    for item in run.params["items"]:
        try:
            with run.trying(item) if run.is_repeat else nullcontext():
                if item.startswith("bad"):
                    crash(run)
        except work.SetAside:
            set_aside.append(item)
    return {"set_aside": set_aside}


@work.handler("gated")
def gated(run):
    """Runs until a file appears, then commits one row."""
    while not Path(run.params["gate"]).exists():
        run.progress("Waiting at the gate", 0, 1)
        time.sleep(0.05)
    with transaction.atomic():
        run.assert_owner()
        Group.objects.create(name=f"{run.job.pk} by {run.job.lease}")


@work.handler("threads")
def threads(run):
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_info

    return {"threads": max(pool["num_threads"] for pool in threadpool_info())}


work.handler("training_threads", queue="training")(threads)
