"""The names that collection systems and museums give to each field."""

from django.utils.translation import gettext_lazy as _

# For each field: its label, and its names without spaces or punctuation, the most trusted first.
FIELDS = {
    "id": (
        _("Id"),
        "id objectid oid itemid workid artworkid recordid uniqueid systemnumber priref irn uuid objektid identifier"
        " identifiant atid",
    ),
    "accession_number": (
        _("Accession number"),
        "accessionnumber accessionno accessionnum accession accno acno objectnumber objectno objectnum inventorynumber"
        " inventoryno invno accnumber idno museumnumber mainreferencenumber registrationnumber"
        " regnumber regno cataloguenumber"
        " catalognumber catalogueno catalogno referencenumber idnumber inventarnummer inventarnr invnr objektnummer"
        " objectnummer inventarisnummer inventarienummer numérodinventaire numéroinventaire ndinventaire"
        " númerodeinventario ninventario numerodiinventario numeroinventario inventario numerinwentarza"
        " inventárníčíslo инвентарныйномер shelfmark callnumber accessno identifier",
    ),
    "title": (
        _("Title"),
        "title titles objecttitle worktitle artworktitle itemtitle primarytitle displaytitle titleofwork titlemain"
        " titletext titleinfotitle titel objekttitel titre título titolo tittel otsikko tytuł název название 作品名"
        " タイトル 标题 제목 otitle preferredlabels preferredlabelsname itemlabel label name",
    ),
    "artists": (
        _("Artists"),
        "artists artist artistdisplayname artistname artistnames artisttitles artisttitle creator creators creatorname"
        " maker makers makername primarymaker primarymakername artistmaker makerartist artistcreator creatorartist"
        " artistmakerperson producername constituentname principalorfirstmaker principalmaker allartists artistdisplay"
        " artistlastname artistsurname creatorlastname author authors photographer painter künstler künstlerin urheber"
        " hersteller artiste créateur auteur artista autor autore vervaardiger kunstenaar konstnär kunstner taiteilija"
        " tekijä twórca автор художник 作者 作家名 작가 attribution constituents people displayname contributors"
        " production creatorlabel fullname",
    ),
    "date": (
        _("Date"),
        "objectdate displaydate datedisplay datetext dated creationdate datecreated datemade productiondate"
        " productiondates dateofcreation dateofproduction dateofwork artworkdate primarydate datingpresentingdate"
        " origininfodatecreated date dates dating datierung entstehungszeit datering datum millésimedecréation"
        " datation datedecréation fecha datación datazione datowanie датировка дата 制作年 年代 year yearmade"
        " yearcreated creationyear jahr entstehungsjahr année jaar año anno år rok vuosi год data inception"
        " created dateissued",
    ),
    "year_from": (
        _("Earliest year"),
        "yearfrom objectbegindate datebegin datestart creationdateearliest earliestdate dateearliest earliestyear"
        " startyear yearstart beginyear yearbegin datefrom earlydate yearrangefrom productiondatestart"
        " daterangestartyear datingyearearly datebeginyear datierungvon begindate startdate",
    ),
    "year_to": (
        _("Latest year"),
        "yearto objectenddate dateend creationdatelatest latestdate datelatest latestyear endyear yearend dateto"
        " latedate yearrangeto productiondateend daterangeendyear datingyearlate dateendyear datierungbis enddate",
    ),
    "medium": (
        _("Medium"),
        "medium mediumdisplay materialsandtechniques materialstechniques mediumandsupport physicalmedium materials"
        " material technique techniques materialtechnik materialundtechnik technik materiaal techniek"
        " matériauxtechniques matériaux técnica materiaetecnica teknik technika техника материал physicaldescription",
    ),
    "classification": (
        _("Classification"),
        "classification classifications artworktypetitle classificationtitle category type itemtype genre gattung"
        " kategorie domaine catégorie categoría clasificación",
    ),
    "object_name": (
        _("Object name"),
        "objectname objectnames objname objecttype objecttypes worktype objectnaam objektbezeichnung objektart"
        " dénomination",
    ),
    "culture": (_("Culture"), "culture cultures culturalcontext placeoforigin primaryplace kultur cultuur cultura"),
    "period": (_("Period"), "period styleperiod era dynasty styletitle style epoche période époque periodo"),
    "department": (
        _("Department"),
        "department departmenttitle departmentname curatorialdepartment dept abteilung afdeling département",
    ),
    "description": (
        _("Description"),
        "description publicdescription walldescription labeltext summarydescription briefdescription shortdescription"
        " digitaldescription descrip summary abstract beschreibung beschrijving descripción descrizione descrição"
        " beskrivning beskrivelse opis popis описание",
    ),
    "tags": (
        _("Tags"),
        "tags tag subjects subject subjecttitles subjectterms subjectheadings contentsubject keywords keyword topics"
        " sterms schlagworte schlagwörter stichworte motsclés sujet sujetreprésenté trefwoorden onderwerp"
        " palabrasclave parolechiave soggetto nyckelord emneord ключевыеслова",
    ),
    "dimensions": (
        _("Dimensions"),
        "dimensions measurements dimensionstext displaydimensions extent maße abmessungen afmetingen mesures"
        " dimensiones medidas dimensioni misure mått wymiary размеры size",
    ),
    "credit": (_("Credit line"), "credit creditline credits acknowledgement"),
    "rights": (
        _("Rights"),
        "rights rightsstatement sharelicensestatus license licence rightsstatus copyrightstatus rightstype"
        " objectrightstype imagerights accessrights rechte lizenz droits rechten derechos diritti",
    ),
    "copyright": (
        _("Copyright line"),
        "copyright copyrightnotice copyrightline copyrighttext copyrightstatement copyrightholder"
        " rightsandreproduction imagecopyright thumbnailcopyright urheberrecht auteursrecht",
    ),
    "public_domain": (_("Is in the public domain"), "ispublicdomain publicdomain isopenaccess openaccess gemeinfrei"),
    "in_copyright": (_("Is in copyright"), "incopyright iscopyrighted copyrighted"),
    "source": (_("Source"), "source repository institution museum dataprovider"),
    "url": (
        _("Web page"),
        "url objecturl linkresource weburl webpage permalink homepage referenceurl frontendurl linksweb isshownat"
        " resourceurl link",
    ),
    "images": (
        _("Images"),
        "images image imageurl imageurls imagefile imagefiles imagefilename imagepath imagelink imagename primaryimage"
        " primaryimageurl imageweb imagesweburl webimage webimageurl isshownby objectlocation mediaurl primarymedia"
        " reproductionreference photofile"
        " filename filenames file files fileurl filepath picture photo img bild bilddatei"
        " abbildung dateiname afbeelding fichier imagen immagine imagem foto zdjęcie изображение 画像",
    ),
    "more_images": (_("Further images"), "additionalimages otherimages alternateimages"),
    "image_service": (_("IIIF image service"), "iiifurl iiifservice imageiiifid imagesiiifimagebaseurl"),
    "thumbnail": (
        _("Image, where there is no other"),
        "imagesmall primaryimagesmall thumbnailurl thumbnail thumbnaildisplayurlslarge imagethumb imagethumbnail thumb",
    ),
    "alt_text": (_("Alt text"), "alttext imagealttext imagealt thumbnailalttext"),
    "published": (
        _("Is published"),
        "published public ispublished ispublic oispublic publish publicaccess publishtoweb publishonline webpublish"
        " publishonweb showonweb webinclude includeinwebexport admpublishwebnopassword visible visibility access"
        " onwebsite showonline showonwebsite displayonwebsite publishtowebsite"
        " accesslevel öffentlich veröffentlicht publié openbaar gepubliceerd público publicado pubblicato",
    ),
    "private": (
        _("Is private"),
        "private isprivate hidden unpublished suppressed confidential donotpublish privat privé vertraulich",
    ),
    "image_withheld": (_("Image is withheld"), "imagewithheld withholdimage hideimage imagehidden imageprivate"),
    "image_public": (_("Image is public"), "imagepublic imagepublished publishimage showimage"),
    "image_max_size": (_("Largest public size"), "imagemaxsize maximagesize maxpublicsize"),
    "no_machine_description": (_("No machine description"), "nomachinedescription"),
    "highlight": (_("Is a highlight"), "highlight ishighlight featured"),
    "advisory": (_("Content advisory"), "advisory contentadvisory contentwarning"),
    "parent": (_("Is a view of the work with this id"), "parentid itemidentifier"),
}

_LIVES = "artistbio nationality constituentid"
# Names that mean something else beside certain columns: the years of an artist's life, the day that a record was
# typed in, the people in a photograph, or whoever gave the object.
NOT_BESIDE = {
    "begindate": _LIVES,
    "enddate": _LIVES,
    "created": "updated lastmodified modification",
    "people": "objname",
    "source": "accessno objname recfrom receivedas receiveddate homeloc homelocation acquisitionmethod acquisitiondate"
    " acquisitiontype accessiondate accessionmethod dateacquired",
}
# Names that mean what they do only beside one of certain columns. Elsewhere a row with a parent is a work of its own.
ONLY_BESIDE = {
    "parentid": "displaytemplate",
    "itemidentifier": "resourcetype",
    "fullname": "artistid",
    "access": "idno",
    "accesslevel": "imagepermissionlevel",
    "data": "titolo titulo tytul",
}
