"""Which names fit each other, and the index that finds them."""

from itertools import combinations

import pytest
from helpers.named_games import pgn_of

from pgnlake.queries.players.names import index
from pgnlake.queries.players.names.fit import Fit, name_fit
from pgnlake.queries.players.names.parse import parse_name, surnames_of

ONE_NAME = [
    ("Réti, Richard", "RETI,Richard"),
    ("Åkesson, Ralf", "Aakesson,R"),
    ("Hübner, Robert", "R. Huebner"),
    ("Høi, Carsten", "Hoei, Carsten"),
    ("Đurić, Stefan", "Djuric, Stefan"),
    ("Širov, Aleksej", "Shirov, Alexei"),
    ("Kasparov, Gary", "Garry Kasparov"),
    ("Каспаров, Гарри", "Kasparow, Garri"),
    ("Korchnoi,V", "Kortschnoj, Viktor"),
    ("Jussupow, Artur", "Artur Yusupov"),
    ("Aljechin, Alexander", "Alekhine, Aleksandr"),
    ("Averbakh, Y.", "Awerbach, Juri"),
    ("Nepomniachtchi, Ian", "Nepomnyashchiy, I."),
    ("Tal, Mihail", "Tal, Mikhail"),
    ("Bareev, Evgeny", "Bareyev, Yevgeniy"),
    ("Bogoljubow, Efim", "Bogolyuboff, Yefim"),
    ("Petrosian, Tigran", "Petrosjan, Tigran V"),
    ("Sveshnikov, Evgeny", "E.Sveshnikov"),
    ("Karpov, Anatoly", "Karpov,Ana"),
    ("Benjamin, Joel", "Benjamin,Joe"),
    ("Fischer, Robert James", "Fischer,RJ"),
    ("Robert James Fischer", "Robert Fischer"),
    ("Bellon Lopez, Juan Manuel", "Bellon Lopez,JuM"),
    ("Van der Wiel, John", "John van der Wiel"),
    ("Vachier-Lagrave, Maxime", "Vachier Lagrave,M"),
    ("O'Kelly, Alberic", "OKelly,A"),
    ("Ding Liren", "Ding, Li Ren"),
    ("Wang Hao", "Hao Wang"),
    ("Wang, Hao", "Hao, Wang"),
    ("Hou Yifan", "Hou,Y"),
    ("Gukesh D", "Gukesh, Dommaraju"),
    ("Novikov,St1", "Novikov, Stanislav"),
    ("Quill 17.1", "QUILL_17.1"),
    ("Tom_B", "tom_b"),
    ("GM Carlsen, Magnus", "Carlsen,M"),
    ("Hikaru Nakamura GM", "Nakamura, Hikaru"),
    ("Lasker, Dr. Emanuel", "Dr. Emanuel Lasker"),
    ("Ciric,Dr.", "Ciric, Dragoljub"),
    ("Giri, Anish (NED)", "Anish Giri"),
    ("Anish Giri (NED)", "Giri,A"),
    ("Wiel, John Van Der", "Van der Wiel,J"),
    ("McDonnell, Alexander", "MacDonnell,A"),
]
TWO_NAMES = [
    ("Wang, Yu", "Wang, Yue"),
    ("Li,Chao", "Li,Chaoyang"),
    ("Zhang, Jing", "Zhang, Ying"),
    ("Petrov, Daniel", "Petrov, Daniela"),
    ("Martin Petrov", "Martine Petrov"),
    ("John Smith", "John Smithson"),
    ("Smith, Jan", "Smith, Janet"),
    ("Smith,J", "Smith, Yuri"),
    ("Rossi, Maria", "Rossi, Mario"),
    ("Karpov, A", "Karpova, A"),
    ("Koch,A", "Cook,A"),
    ("Seitz,M", "Scheitz,M"),
    ("Martyn,R", "Martin, Rudolf"),
    ("Smith,FM", "Smith, John"),
    ("Smith, John (USA)", "Smith, John (ENG)"),
    ("Smith, John", "Smith, John Sr"),
    ("Khan,A", "Chan, Amy"),
    ("Garcia, Jose Luis", "Garcia, Jose Maria"),
    ("Garcia, Jose", "Garcia Lopez, Jose"),
    ("Nguyen Van", "Nguyen Van Hai"),
    ("Smith, John", "Smith, John Jr"),
    ("Anand,V", "Anand,V2"),
    ("Johansson,Stefan 1957", "Johansson,Stefan 1980"),
    ("Anand,V", "Anand,V / Fritz"),
    ("Carlsen", "Carlsen,M"),
    ("MagnusCarlsen", "Magnus Carlsen"),
    ("Quill 17", "Quill 17.1"),
    ("Quill 1.71", "Quill 17.1"),
    ("Quill II", "Quill III"),
    ("Stockfish", "Stockfish dev"),
    ("Deep Quill", "Deep Quill NNUE"),
    ("tom_b", "tomb"),
    ("garry", "gary"),
    ("player1", "player11"),
]


@pytest.mark.parametrize("pair", ONE_NAME + TWO_NAMES, ids=str)
def test_names_that_fit_and_that_do_not(pair):
    assert (name_fit(*pair) > Fit.WEAK) == (pair in ONE_NAME)


def test_the_short_cut_to_surnames_agrees_with_parsing():
    odd = ["Smith Jr, John", "Della Morte, Pablo", "Le Roux,J", "Arakhamia-Grant,K", "Wiel, John Van"]
    odd += [
        "Smith,AB",
        "Smith,JoseL",
        "Smith,A1",
        "Smith,A Van2",
        "Smith,A USA",
        "Le Roux,II",
        "Le Roux,JP",
        "Wiel,J DE",
    ]
    for name in odd + [name for pair in ONE_NAME + TWO_NAMES for name in pair]:
        assert surnames_of(name) == [split.surname for split in parse_name(name).splits if split.order != "swapped"]


def test_the_index_finds_every_name_that_fits(imported, monkeypatch):
    monkeypatch.setattr(index, "_FEW_NAMES", 0)
    names = sorted({name for pair in ONE_NAME + TWO_NAMES for name in pair})
    with imported(pgn_of(*names))._reader.snapshot() as snapshot:
        table = snapshot.people.spelling_table
    found = {name: set(map(table.name, table.index.may_fit(name))) for name in names}
    for one, other in combinations(names, 2):
        assert name_fit(one, other) == name_fit(other, one)
        assert name_fit(one, other) is Fit.NONE or (one in found[other] and other in found[one])
