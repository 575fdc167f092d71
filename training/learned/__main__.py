"""Train the shipped weights on every list of the corpus that may be trained on."""

from engine.cognates.learned.network import SHIPPED
from training.learned.folds import train_without

train_without(frozenset()).save(SHIPPED)
print(f"Wrote {SHIPPED}")
