from experiments_app.lab.search.draws import SPAN, below, fraction, subkey, two_draws


def test_positions_are_read_from_the_splitmix64_sequence():
    from_seed_zero = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [subkey(0, position) % 2**64 for position in range(3)] == from_seed_zero
    assert two_draws(0, 0) == (0xE220A839, 0x7B1DCDAF)


def test_the_extreme_draws_stay_in_range():
    assert (below(0, 7), below(SPAN - 1, 7)) == (0, 6)
    assert 0 < fraction(0) < fraction(SPAN - 1) < 1
