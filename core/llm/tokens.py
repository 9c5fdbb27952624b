"""How much of a model was used."""

from dataclasses import dataclass


@dataclass
class Tokens:
    input: int = 0
    output: int = 0

    def __str__(self) -> str:
        return f"{self.input:,} tokens in, {self.output:,} out"
