from rulekeeper.runtime.sized_cache import SizedCache


def kept(cache, keys):
    return [key for key in keys if cache.get(key)]


def test_the_oldest_entries_make_way_by_their_size():
    cache = SizedCache(10_000)
    for key, size in {"a": 1000, "b": 1000, "c": 4000}.items():
        cache.put(key, key, size)
    cache.put("a", "newer", 1000)
    cache.put("d", "d", 3500)
    assert kept(cache, "abcd") == ["a", "c", "d"]
    assert cache.get("a") == "newer"
    assert cache.bytes <= 10_000


def test_a_value_that_cannot_fit_evicts_only_the_one_that_it_replaces():
    cache = SizedCache(10_000)
    cache.put("a", "a", 1)
    cache.put("b", "b", 1)
    assert cache.put("b", "huge", 10_000) == "huge"
    assert kept(cache, "ab") == ["a"]


def test_small_entries_are_bounded_too_and_removal_frees_their_room():
    cache = SizedCache(10_000)
    for number in range(1000):
        cache.put(number, True, 0)
    assert 10 < len(cache) < 50
    for number in range(1000):
        cache.pop(number)
    assert (len(cache), cache.bytes) == (0, 0)
