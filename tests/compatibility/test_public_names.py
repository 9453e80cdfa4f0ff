from public_names import listed_names, public_names


def test_the_public_names_are_those_of_the_list():
    now, listed = public_names(), listed_names()
    gone = "\n".join(sorted(listed - now))
    assert not gone, f"Users rely on these, which are gone or changed:\n{gone}"
    new = "\n".join(sorted(now - listed))
    assert not new, f"To promise these for good, run `make public-names`:\n{new}"
