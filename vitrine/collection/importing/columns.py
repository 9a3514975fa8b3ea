"""Recognising columns by the names that collection systems and museums give them."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from anyascii import anyascii
from django.utils.translation import gettext_lazy as _

EXTRA = "extra"
IGNORE = "ignore"
# Vitrine's own exports name the unrecognised columns like this.
EXTRA_PREFIX = "extra."

# For each field: its label, and its usual names in plain letters, the most trusted first.
_FIELDS = {
    "id": (
        _("Id"),
        "id objectid oid itemid workid artworkid recordid uniqueid systemnumber priref irn uuid identifier",
    ),
    "accession_number": (
        _("Accession number"),
        "accessionnumber accessionno accessionnum accession accno acno objectnumber objectno objectnum inventorynumber"
        " inventoryno invno inventarnummer objectnummer numerodinventaire museumnumber mainreferencenumber"
        " registrationnumber cataloguenumber catalognumber referencenumber shelfmark callnumber identifier",
    ),
    "title": (
        _("Title"),
        "title titles objecttitle worktitle artworktitle itemtitle primarytitle displaytitle titleofwork titel titre"
        " titulo titolo otitle label name",
    ),
    "artists": (
        _("Artists"),
        "artists artist artistdisplayname artistname artistnames artisttitles artisttitle creator creators creatorname"
        " maker makers primarymaker primarymakername artistmaker artistcreator constituentname principalorfirstmaker"
        " allartists artistdisplay author authors photographer kunstler artiste artista auteur autor vervaardiger"
        " constituents people displayname attribution",
    ),
    "date": (
        _("Date"),
        "objectdate displaydate datedisplay datetext dated creationdate datecreated datemade productiondate"
        " dateofcreation primarydate date dating datierung datering datum fecha created year yearmade jahr annee",
    ),
    "year_from": (
        _("Earliest year"),
        "yearfrom objectbegindate datebegin datestart creationdateearliest earliestdate dateearliest earliestyear"
        " startyear yearstart beginyear datefrom productiondatestart daterangestartyear begindate startdate",
    ),
    "year_to": (
        _("Latest year"),
        "yearto objectenddate dateend creationdatelatest latestdate datelatest latestyear endyear yearend dateto"
        " productiondateend daterangeendyear enddate",
    ),
    "medium": (
        _("Medium"),
        "medium mediumdisplay materialsandtechniques materialstechniques mediumandsupport physicalmedium materials"
        " material technique technik techniek tecnica physicaldescription",
    ),
    "classification": (
        _("Classification"),
        "classification classifications artworktypetitle classificationtitle category type itemtype genre",
    ),
    "object_name": (_("Object name"), "objectname objecttype worktype objectnaam objektbezeichnung"),
    "culture": (_("Culture"), "culture cultures culturalcontext placeoforigin"),
    "period": (_("Period"), "period styleperiod era dynasty styletitle style"),
    "department": (_("Department"), "department departmenttitle departmentname curatorialdepartment dept"),
    "description": (
        _("Description"),
        "description publicdescription walldescription labeltext briefdescription shortdescription digitaldescription"
        " summary abstract beschreibung beschrijving descripcion descrizione",
    ),
    "tags": (
        _("Tags"),
        "tags tag subjects subject subjecttitles subjectterms subjectheadings keywords keyword topics schlagworte"
        " motscles trefwoorden",
    ),
    "dimensions": (_("Dimensions"), "dimensions measurements dimensionstext displaydimensions extent size"),
    "credit": (_("Credit line"), "credit creditline credits acknowledgement"),
    "rights": (
        _("Rights"),
        "rights rightsstatement sharelicensestatus license licence rightsstatus copyrightstatus rightstype"
        " objectrightstype imagerights accessrights rechte droits",
    ),
    "copyright": (
        _("Copyright line"),
        "copyright copyrightnotice copyrightline copyrighttext copyrightstatement copyrightholder"
        " rightsandreproduction imagecopyright thumbnailcopyright",
    ),
    "public_domain": (_("Is in the public domain"), "ispublicdomain publicdomain isopenaccess openaccess"),
    "in_copyright": (_("Is in copyright"), "incopyright iscopyrighted copyrighted"),
    "source": (_("Source"), "source repository institution museum"),
    "url": (_("Web page"), "url objecturl linkresource weburl webpage permalink homepage referenceurl link"),
    "images": (
        _("Images"),
        "images image imageurl imageurls imagefile imagefiles imagefilename imagepath imagelink primaryimage"
        " primaryimageurl imageweb imagesweburl webimageurl objectlocation mediaurl filename filenames file files"
        " fileurl filepath picture photo img bild",
    ),
    "more_images": (_("Further images"), "additionalimages otherimages alternateimages"),
    "thumbnail": (
        _("Image, where there is no other"),
        "imagesmall primaryimagesmall thumbnailurl thumbnail thumbnaildisplayurlslarge imagethumb thumb",
    ),
    "alt_text": (_("Alt text"), "alttext imagealttext imagealt thumbnailalttext"),
    "published": (
        _("Is published"),
        "published public ispublished ispublic oispublic publish publicaccess publishtoweb publishonline webpublish"
        " showonweb visible visibility",
    ),
    "private": (_("Is private"), "private isprivate hidden unpublished suppressed confidential donotpublish"),
    "image_withheld": (_("Image is withheld"), "imagewithheld withholdimage hideimage imagehidden imageprivate"),
    "image_public": (_("Image is public"), "imagepublic imagepublished publishimage showimage"),
    "image_max_size": (_("Largest public size"), "imagemaxsize maximagesize maxpublicsize"),
    "no_machine_description": (_("No machine description"), "nomachinedescription"),
    "highlight": (_("Is a highlight"), "highlight ishighlight featured"),
    "advisory": (_("Content advisory"), "advisory contentadvisory contentwarning"),
    "parent": (_("Is a view of the work with this id"), "parentid itemidentifier"),
}
CHOICES = [
    (EXTRA, _("Keep for staff only")),
    *((field, label) for field, (label, _names) in _FIELDS.items()),
    (IGNORE, _("Do not import")),
]
_NAMES = {field: names.split() for field, (_label, names) in _FIELDS.items()}
_KNOWN = frozenset(name for names in _NAMES.values() for name in names)

# These take every column that has one of their names. The others take the most trusted name present.
_GREEDY = {"description", "tags", "rights", "copyright", "public_domain", "in_copyright", "published", "private"}
_REPEATED = {"artists", "tags", "images"}
# Names that mean something else beside certain columns: there, these are the years of an artist's life.
_NOT_BESIDE = dict.fromkeys(("begindate", "enddate"), frozenset({"artistbio", "nationality", "constituentid"}))
# Only in these layouts is a row with a parent a view of it. Elsewhere it is a work of its own.
_ONLY_BESIDE = {"parentid": "displaytemplate", "itemidentifier": "resourcetype"}

_PREFIX = re.compile(r"^(?:dc|dcterms|dublin ?core|item type metadata|schema|fields|_source|attributes|metadata)[:._]")
# Only remarks known to be harmless are dropped: "Description (internal)" is not the description.
_REMARK = re.compile(r"[(\[](?:s|en|eng|english|linguistic object|display|text|required|optional)[)\]]|[@.]en$")


@lru_cache(maxsize=4096)
def plain(column: str) -> str:
    """A column's name without case, accents, punctuation or a vocabulary's prefix."""
    name = _REMARK.sub("", _PREFIX.sub("", anyascii(column).casefold().strip()))
    return re.sub(r"[^a-z0-9]", "", name.replace("&", "and").replace("#", "number"))


def is_known(column: str) -> bool:
    return plain(column) in _KNOWN


def recognise(columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """Each column's field. Columns that share a field come in order of trust; the unrecognised come last."""
    corrected = {plain(column) or column: field for column, field in corrections.items()}
    mapping = {
        column: field
        for column in columns
        if (field := corrections.get(column) or corrected.get(plain(column) or column))
    }
    chosen = set(mapping.values())
    by_name: dict[str, list[str]] = {}
    for column in columns:
        by_name.setdefault(plain(column), []).append(column)
    for field, names in _NAMES.items():
        if field in chosen and field not in _GREEDY:
            continue
        for name in names:
            found = by_name.get(name, [])
            if field in _REPEATED:
                found = [column for column in columns if plain(column).rstrip("0123456789") == name]
            found = [column for column in found if column not in mapping and _fits(name, by_name)]
            mapping.update(dict.fromkeys(found, field))
            if found and field not in _GREEDY:
                break
    return mapping | {column: EXTRA for column in columns if column not in mapping}


def _fits(name: str, present: Collection[str]) -> bool:
    return _ONLY_BESIDE.get(name, name) in {name, *present} and _NOT_BESIDE.get(name, frozenset()).isdisjoint(present)
