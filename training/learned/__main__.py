"""Train the shipped weights on every list of the corpus that may be trained on, and then the certainty networks."""

from engine.cognates import certainty
from engine.cognates.learned import network
from training.learned.certainty import train_certainty
from training.learned.folds import train_without

train_without(frozenset()).save(network.SHIPPED)
print(f"Wrote {network.SHIPPED}")
network.save_networks(certainty.SHIPPED, train_certainty(frozenset()))
print(f"Wrote {certainty.SHIPPED}")
