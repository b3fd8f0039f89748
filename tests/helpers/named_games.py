"""Games that matter only for who played them."""


def played(name, fide_id=None, year=2010, rating=None, against="somebody", **tags):
    tags = {"White": name, "WhiteFideId": fide_id, "WhiteElo": rating, "Black": against, "Date": f"{year}.??.??"} | tags
    return "".join(f'[{tag} "{value}"]' for tag, value in tags.items() if value) + "\n1. e4 1-0\n\n"


def pgn_of(*games):
    """Each is a name, or the arguments of `played`."""
    return "".join(played(each) if isinstance(each, str) else played(*each) for each in games)
