"""The `vitrine` command. Django is imported only once there is something to run, so that help is instant."""

import atexit
import gc
import os
import sys

USAGE = """\
Usage: vitrine COMMAND [OPTIONS]

Run the site
  up [SOURCE]            Import, train and serve, all on this machine
  serve                  Run the web server alone
  worker                 Run Celery workers alone
  scheduler              Run the scheduler alone
  health SERVICE         Check that one of those is alive

The collection
  import_works SOURCE    Import or update works from a catalogue
  export_works           Write the works as CSV or JSON lines
  train                  Analyse, train and publish a model
  backup FILE            Save the whole installation to one file
  restore FILE           Load a backup into an empty installation

Ask the model
  search TEXT            Search the collection
  annotate IMAGE...      Suggest tags and words for pictures
  tree                   Print the tree of groups
  segment IMAGE...       Cut pictures into regions
  senses                 Choose the WordNet senses of lines of text
  evaluate               Score the model on held-out works

`vitrine COMMAND --help` gives a command's options. Django's own commands, such as
createsuperuser and changepassword, work too. Data is kept under VITRINE_HOME.
"""

# All other commands bring the database up to date first. `up` and `restore` do so when they are ready.
WITHOUT_MIGRATING = {
    *("up", "restore", "health", "segment", "senses", "run_jobs", "run_worker"),
    *("check", "compilemessages", "diffsettings", "makemessages"),
    *("makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"),
}


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name == "help" and arguments:
        name, arguments = arguments[0], ["--help"]
    if name in ("help", "--help", "-h"):
        print(USAGE, end="")
    elif name == "--version":
        from importlib.metadata import version

        print(version("vitrine"))
    else:
        run_reporting_errors(name, arguments)


def run_reporting_errors(name: str, arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vitrine.settings")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError
    from django.db import DatabaseError

    try:
        run(name, arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (CommandError, ImproperlyConfigured, DatabaseError, OSError) as error:
        if "--traceback" in arguments:
            raise
        message = str(error)
        if isinstance(error, DatabaseError):
            message = "The database can't be used: " + message.partition("\n")[0]
        print(f"vitrine: {message}", file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))


def run(name: str, arguments: list[str]) -> None:
    import django
    from django.core.management import CommandError, get_commands, load_command_class

    # Collecting garbage finds none while modules load, and is of no use at exit. It took a third of a short command.
    gc.disable()
    atexit.register(gc.freeze)
    django.setup()
    if name not in get_commands():
        raise CommandError(f"There is no command {name!r}. `vitrine --help` lists them.", returncode=2)
    app = get_commands()[name]
    command = load_command_class(app, name)
    if app.startswith("vitrine."):
        # The checks import every view, which would double the time that a command takes to start.
        command.requires_system_checks = []
    parser = command.create_parser("vitrine", name)
    parser.called_from_command_line = True
    options = vars(parser.parse_args(arguments))
    gc.freeze()
    gc.enable()
    if name not in WITHOUT_MIGRATING:
        from vitrine.operations import schema

        schema.bring_up_to_date()
    command.execute(*options.pop("args", ()), **options)
