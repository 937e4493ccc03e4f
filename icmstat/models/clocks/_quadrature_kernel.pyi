from icmstat._checks import Floats

def integrate(
    rates: Floats,
    weights: Floats,
    slowest: Floats,
    singles: int,
    players: int,
    prizes: Floats | None,
    slopes: bool,
    result: Floats,
) -> None: ...
