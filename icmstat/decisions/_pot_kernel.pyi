from icmstat._checks import Floats, Integers

def settle(
    playable: Floats, posted: Floats, dead: float, stacks: Floats, places: Integers
) -> tuple[Floats, Integers, Integers, Integers, Floats]: ...
