"""Shows jobs' progress on standard error: bars on a terminal, a line now and then in a log."""

import time
from typing import Self

from django.db.models import Q
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from vitrine.jobs.models import Job, JobQuerySet

LINE_SECONDS = 10


class Bars:
    def __init__(self) -> None:
        self.console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
        self.progress = Progress(
            *columns,
            TimeElapsedColumn(),
            console=self.console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            disable=not self.console.is_terminal,
        )
        self.bars: dict[str, TaskID] = {}
        self.line_times: dict[str, float] = {}

    def __enter__(self) -> Self:
        self.progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.console.is_terminal:
            self.progress.stop()

    def show(self, jobs: JobQuerySet) -> None:
        """One bar for each stage under way. A part has its own only where it is the whole of its parent's stage."""
        shown = jobs.filter(state__in=[Job.State.RUNNING, Job.State.WAITING]).exclude(stage="")
        shown = shown.filter(Q(parent=None) | Q(parent__total=1)).exclude(state=Job.State.WAITING, total=1)
        stages = {stage: (done, total) for stage, done, total in shown.values_list("stage", "done", "total")}
        for stage in self.bars.keys() - stages.keys():
            self.progress.remove_task(self.bars.pop(stage))
        for stage, (done, total) in stages.items():
            if stage not in self.bars:
                self.bars[stage] = self.progress.add_task(stage, total=None)
            self.progress.update(self.bars[stage], completed=done, total=total or None)
            if not self.console.is_terminal:
                self.write_line(stage, done, total)
        self.progress.refresh()

    def say(self, line: str) -> None:
        """Writes to standard output, above the bars. A catalogue's text may hold a terminal's control codes."""
        self.__exit__()
        print("".join(character if character.isprintable() else " " for character in line), flush=True)
        self.progress.start()

    def write_line(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage not in self.line_times or now - self.line_times[stage] >= LINE_SECONDS:
            self.line_times[stage] = now
            self.console.print(f"{stage}: {done:,} of {total:,}" if total else stage)
