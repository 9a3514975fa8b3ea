"""LIDO 1.0 and 1.1."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from vitrine.collection.importing import names, values
from vitrine.collection.importing.readers import linked_data
from vitrine.collection.importing.sources import is_url

LIDO = "{http://www.lido-schema.org}"
RECORDS = (f"{LIDO}lido", "lido")
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_MAKING = re.compile(r"produc|creat|herstell|entstehung|vervaardig|design|execution|lido000(?:07|12)", re.I)
_SMALL = re.compile(r"thumb|small|preview|lido00451", re.I)
_MASTER = re.compile(r"original|master|tif", re.I)
_NOT_AN_IMAGE = re.compile(r"json|html|xml|pdf|audio|video|sound|3d", re.I)


def cells(record: Element) -> dict[str, Any]:
    about = _in_best_language(_all(record, "descriptiveMetadata"))[:1]
    admin = _in_best_language(_all(record, "administrativeMetadata"))[:1]
    events = _all(about, "eventWrap/eventSet/event")
    making = [event for event in events if _MAKING.search(" ".join(map(text, _all(event, "eventType/*"))))]
    dated = _all(making, "eventDate")[:1]
    actors = [
        actor for actor in _all(making, "eventActor") if names.made_it(" ".join(_terms(actor, "actorInRole/roleActor")))
    ]
    identity = _all(about, "objectIdentificationWrap")
    titles = sorted(
        _all(identity, "titleWrap/titleSet"), key=lambda each: not _preferred(_all(each, "appellationValue"))
    )
    repository = [each for each in _all(identity, "repositoryWrap/repositorySet") if "former" not in _type(each)]
    rights = _all(admin, "rightsWorkWrap/rightsWorkSet")
    resources = _all(admin, "resourceWrap/resourceSet")
    # A holder's name alone is no claim: museums put "Public Domain" and their own names there.
    claims = [line for line in _best(resources, "rightsResource/creditLine") if "©" in line]
    rights_types = [*_all(rights, "rightsType"), *_all(resources, "rightsResource/rightsType")]
    subjects = _all(about, "objectRelationWrap/subjectWrap/subjectSet/subject")
    first, last = (" ".join(_best(dated, f"date/{name}")) for name in ("earliestDate", "latestDate"))
    return {
        "id": linked_data.identifier(next(iter(_best(record, "lidoRecID") or _best(admin, "recordWrap/recordID")), "")),
        "accession number": _best(repository, "workID")[:1],
        "title": _best(titles[:1], "appellationValue")[:1],
        "artists": [name for actor in actors for name in _actor_name(actor)],
        "date": _best(dated, "displayDate")[:1]
        or ("/" if "-" in first + last else "–").join(dict.fromkeys(filter(None, (first, last)))),
        "year from": first,
        "year to": last,
        "medium": _best(making, "eventMaterialsTech/displayMaterialsTech")
        or ", ".join(_terms(making, "eventMaterialsTech/materialsTech/termMaterialsTech")),
        "classification": _terms(about, "objectClassificationWrap/classificationWrap/classification")[:1],
        "object name": _terms(about, "objectClassificationWrap/objectWorkTypeWrap/objectWorkType")[:1],
        "culture": _terms(making, "culture"),
        "period": _terms(making, "periodName"),
        "description": "\n\n".join(_best(identity, "objectDescriptionWrap/objectDescriptionSet/descriptiveNoteValue")),
        "tags": [
            *_terms(subjects, "subjectConcept"),
            *_best(subjects, "subjectPlace/place/namePlaceSet/appellationValue"),
        ],
        "dimensions": [_measured(each) for each in _all(identity, "objectMeasurementsWrap/objectMeasurementsSet")],
        "credit line": _best(rights, "creditLine"),
        "rights": list(
            dict.fromkeys(words for each in rights_types for words in _terms([each], ".") or _best(each, "conceptID"))
        ),
        "copyright": claims,
        "institution": _best(repository, "repositoryName/legalBodyName/appellationValue")[:1],
        "url": list(filter(is_url, _best(admin, "recordWrap/recordInfoSet/recordInfoLink")))[:1],
        "images": [link for resource in resources for link in _image_link(resource)],
        "Inscriptions": _best(identity, "inscriptionsWrap/inscriptions/inscriptionTranscription"),
    }


def _all(parents: Element | Iterable[Element], path: str) -> list[Element]:
    steps = "/".join(step if step in "*." else f"{{*}}{step}" for step in path.split("/"))
    return [
        found for parent in ([parents] if isinstance(parents, Element) else parents) for found in parent.findall(steps)
    ]


def text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _type(element: Element, name: str = "type") -> str:
    return element.get(LIDO + name) or element.get(name) or ""


def _preferred(elements: list[Element]) -> list[Element]:
    return [each for each in elements if re.search("preferred|lido00169", _type(each, "pref"))]


def _in_best_language(elements: list[Element]) -> list[Any]:
    by_language = defaultdict(list)
    for element in elements:
        by_language[element.get(LANGUAGE, "")].append(element)
    return values.in_best_language(by_language)


def _best(parents: Element | Iterable[Element], path: str) -> list[str]:
    """The texts at a path, in one language, and only the preferred ones where some are."""
    filled = [each for each in _all(parents, path) if text(each) and _type(each, "addedSearchTerm") != "yes"]
    chosen = _in_best_language(filled)
    return list(dict.fromkeys(map(text, _preferred(chosen) or chosen)))


def _terms(parents: Element | Iterable[Element], path: str) -> list[str]:
    """One term for each concept. LIDO 1.1 may give it as a SKOS label."""
    concepts = _all(parents, path)
    return [term for each in concepts for term in (_best(each, "term") or _best(each, "Concept/prefLabel"))[:1]]


def _actor_name(actor: Element) -> list[str]:
    return (_best(actor, "actorInRole/actor/nameActorSet/appellationValue") or _best(actor, "displayActorInRole"))[:1]


def _measured(measurements: Element) -> str:
    parts = ("measurementType", "measurementValue", "measurementUnit")
    sets = _all(measurements, "objectMeasurements/measurementsSet")
    spelled = (" ".join(words for part in parts for words in _best(each, part)) for each in sets)
    return "; ".join(_best(measurements, "displayObjectMeasurements")) or ", ".join(spelled)


def _image_link(resource: Element) -> list[str]:
    """Of one picture's several sizes: a large one for the web, else the master, else a thumbnail."""
    ranked = []
    for representation in _all(resource, "resourceRepresentation"):
        for link in _all(representation, "linkResource"):
            described = f"{_type(representation).rpartition('/')[2]} {_type(link, 'formatResource')}"
            if text(link) and not _NOT_AN_IMAGE.search(described):
                ranked.append(
                    (
                        bool(_SMALL.search(described)),
                        bool(_MASTER.search(described)),
                        "medium" in described,
                        text(link),
                    )
                )
    return [min(ranked)[-1]] if ranked else []
