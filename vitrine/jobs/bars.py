"""Shows jobs' progress on standard error: bars on a terminal, a line now and then in a log."""

import time
from collections.abc import Container
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from vitrine.jobs.models import Job, JobQuerySet

LINE_SECONDS = 10


class Bars:
    def __init__(self) -> None:
        self.console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[count]}"))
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
        """One bar for each job under way. Its parts are counted in it."""
        shown = jobs.filter(parent=None, state__in=[Job.State.RUNNING, Job.State.WAITING]).exclude(stage="")
        rows = shown.values_list("stage", "done", "total", "state")
        in_parts = {stage for stage, *_, state in rows if state == Job.State.WAITING}
        self.draw({stage: (done, total) for stage, done, total, _ in rows}, in_parts)

    def draw(self, stages: dict[str, tuple[int, int]], as_shares: Container[str] = ()) -> None:
        """Shows exactly these stages, each with how much of how much is done. A count of batches would mean nothing."""
        for stage in self.bars.keys() - stages.keys():
            self.progress.remove_task(self.bars.pop(stage))
        for stage, (done, total) in stages.items():
            if stage not in self.bars:
                self.bars[stage] = self.progress.add_task(stage, total=None, count="")
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            if total and stage in as_shares:
                count = f"{100 * done // total}%"
            self.progress.update(self.bars[stage], completed=done, total=total or None, count=count)
            if not self.console.is_terminal:
                self.write_line(stage, count)
        self.progress.refresh()

    def say(self, line: str) -> None:
        """Writes to standard output, above the bars. A catalogue's text may hold a terminal's control codes."""
        self.__exit__()
        print("".join(character if character.isprintable() else " " for character in line), flush=True)
        self.progress.start()

    def write_line(self, stage: str, count: str) -> None:
        now = time.monotonic()
        if stage not in self.line_times or now - self.line_times[stage] >= LINE_SECONDS:
            self.line_times[stage] = now
            self.console.print(f"{stage}: {count}" if count else stage)
