"""The museum's name, logo and accent colour."""

from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

# --mat in vitrine.css: of the grounds that text stands on, the one with least contrast in each theme.
LIGHT_GROUND, DARK_GROUND = "#f0ede6", "#282724"
MIN_CONTRAST = 4.5


def museum() -> dict[str, str]:
    accent = settings.VITRINE_MUSEUM_ACCENT
    return {
        "name": settings.VITRINE_MUSEUM_NAME,
        "logo": settings.VITRINE_MUSEUM_LOGO and reverse("site:logo"),
        "theme": accent and f"{reverse('site:theme')}?{accent[1:]}",
    }


def contrast(first: str, second: str) -> float:
    """WCAG's ratio between two #rrggbb colours."""

    def luminance(colour: str) -> float:
        values = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in values)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def readable(colour: str, ground: str) -> str:
    """The colour, mixed with as little black or white as makes it readable on this ground."""
    towards = 0 if contrast("#000000", ground) > contrast("#ffffff", ground) else 255
    mixtures = (
        "#" + bytes(round(byte + (towards - byte) * step / 50) for byte in bytes.fromhex(colour[1:])).hex()
        for step in range(51)
    )
    return next(mixture for mixture in mixtures if contrast(mixture, ground) >= MIN_CONTRAST)


@require_safe
@cache_control(private=True, max_age=3600)
def theme(request: HttpRequest) -> HttpResponse:
    if not (accent := settings.VITRINE_MUSEUM_ACCENT):
        raise Http404
    light, dark = readable(accent, LIGHT_GROUND), readable(accent, DARK_GROUND)
    return HttpResponse(f":root {{ --accent: light-dark({light}, {dark}); }}\n", content_type="text/css")


@require_safe
@cache_control(private=True, max_age=3600)
def logo(request: HttpRequest) -> FileResponse:
    file = Path(settings.VITRINE_MUSEUM_LOGO)
    if not file.is_file():
        raise Http404
    return FileResponse(file.open("rb"))
