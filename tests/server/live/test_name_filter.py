from sidecue_server.live.name_filter import is_obscene
from sidecue_server.live.names import nickname

OBSCENE = """
fuck, FuckYou, xXfuckXx, sh1t, 5h1t, $hit, f.u.c.k, f u c k, fuuuck, f*ck, ｆｕｃｋ, fυck, b1tch, n1gg3r,
a55hole, Big Dick, bigdick69, BigDick, cunt99, shit_head, Mr. Penis, pi55, blow job, 🖕, sh\u200dit,
Arschl0ch, Hurensohn, Scheiße, W1chser, puta, hijo de puta, g1lipollas, coño, cabrón, connard, s4lope,
enculé, fils de pute, vaffanculo, c4zz0, Stronzo
"""
HARMLESS = """
Dickens, Charles Dickens, Scunthorpe, Penistone, Cockburn, Hancock, Assange, Essex, Sussex, Matsushita,
Cummings, Titus, Montenegro, Analise, Arsenal, Shiitake, Dickinson, Cassandra, Peacock, Hitchcock, Nazir,
Regina, Concha, Mona Lisa, Pippa, Tom con Ana, Bitte schön, Gerber, Ada 455, Class 5B, R2D2, Zoë 🦊,
Amputation, Computadora, Therapist, Ana L, 李明, Саша
"""


def listed(names):
    return [name.strip() for name in names.split(",")]


def test_obscene_names_are_found_however_they_are_spelled():
    assert [name for name in listed(OBSCENE) if not is_obscene(name)] == []


def test_ordinary_and_made_up_names_pass():
    assert [name for name in listed(HARMLESS) + [nickname() for _ in range(2000)] if is_obscene(name)] == []
