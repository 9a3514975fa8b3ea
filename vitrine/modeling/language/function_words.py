"""Words that hold a sentence together and say nothing of a work, folded."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ENGLISH = word_set(
    """a about above across after again against along also although am amid among an and another any are around as at
    be because been before behind being below beneath beside besides between beyond both but by ca circa could did do
    does doing during each either etc even ever every for from had has have having he her here hers herself him
    himself his how however i if in into is it its itself just many may me might more most much must my near neither
    no nor not now of off on once only onto or other our ours out over perhaps possibly probably quite rather shall
    she should since so some such than that the thee their them themselves then there therefore these they this those
    thou though through thus thy to too toward towards under until unto up upon us very was we were what when where
    whereas whether which while who whom whose why will with within without would yet you your 's"""
)
# Articles, prepositions and conjunctions of French, German, Dutch, Spanish, Italian, Portuguese, Swedish, Danish and
# Polish, less those that are also English nouns that a museum needs.
FOREIGN = word_set(
    """a aan af agli ai al alla alle am an att au auf aus aux av avec bei bij chez com con da dal dalla dans das de
    degli dei del della delle dem den der des det devant di die do dos du een ein eine einem einer eines el em en et
    ett fra fran gli het i il im in la las le les lo los med met mit na naar nach nad nel nella och og op over
    para por pres sobre sous sul sulla sur te ter til uber uit um uma un una und une uno van vid vom von voor vor y
    zu zum zur"""
)
NAME_PARTICLES = word_set("da de del della den der di du la le ter van von y")
RANKS = word_set(
    "baron baroness count countess duchess duke earl marchioness marquess marquis prince princess viscount"
)
HONORIFICS = word_set(
    """admiral capt captain col colonel dr gen governor lieutenant lord madame mademoiselle miss mlle mme monsieur mr
    mrs ms president professor rev reverend saint senator sir st dr. mr. mrs. ms. st."""
)
