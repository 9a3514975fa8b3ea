"""What the other apps use to declare, start and steer long work."""

from vitrine.jobs.here import run_here
from vitrine.jobs.lifecycle import cancel, enqueue, retry
from vitrine.jobs.registry import Failure, handler, periodic
from vitrine.jobs.running import Cancelled, Run, SetAside

__all__ = ["Cancelled", "Failure", "Run", "SetAside", "cancel", "enqueue", "handler", "periodic", "retry", "run_here"]
