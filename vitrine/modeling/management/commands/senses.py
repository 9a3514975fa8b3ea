import json
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError


class Command(BaseCommand):
    help = "For each line of standard input, print its content words with their WordNet sense keys, as JSON."

    def handle(self, *args: Any, **options: Any) -> None:
        from vitrine.modeling import language

        status = language.wordnet_status()
        if not status.available:
            self.stderr.write(status.message)
        for number, line in enumerate(sys.stdin.buffer, 1):
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError:
                raise CommandError(f"Line {number} is not UTF-8 text.") from None
            entries = [
                {
                    "token": word.token,
                    "lemma": sense.lemma if sense else word.form,
                    "sense_key": sense.key if sense else None,
                }
                for word, sense in language.read(text)
            ]
            self.stdout.write(json.dumps(entries))
            self.stdout.flush()
