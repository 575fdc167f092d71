"""Train the string autoencoder: `python -m training.autoencoder` (about four minutes on one core).

A GRU reads an ASJP string into 100 bits, and a second GRU spells it again from the bits alone (Jäger 2024).
Only families that have no reference tree in the corpus are read, so the tree benchmark scores unseen families.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.sounds.encoding import ASJP_SYMBOLS, encode_words
from engine.trees.autoencoder import BITS, WEIGHTS, encode_bits, load_weights, padded
from training import corpus

EMBEDDING, HIDDEN = 32, 128
STEPS, BATCH = 7000, 96
SWAPPED_SHARE = 0.12  # of sounds, replaced at random: these families lack many sounds and clusters

Rows = NDArray[np.int64]


class Autoencoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(ASJP_SYMBOLS, EMBEDDING)
        self.encoder = nn.GRU(EMBEDDING, HIDDEN, batch_first=True)
        self.code = nn.Linear(HIDDEN, BITS)
        self.expand = nn.Linear(BITS, HIDDEN)
        self.decoder = nn.GRU(EMBEDDING, HIDDEN, batch_first=True)
        self.spell = nn.Linear(HIDDEN, ASJP_SYMBOLS)

    def bits(self, rows: Tensor) -> Tensor:
        """-1 or 1, with the gradient of tanh passed straight through."""
        states, _ = self.encoder(self.embedding(rows))
        soft = torch.tanh(self.code(states[torch.arange(len(rows)), (rows > 0).sum(1) - 1]))
        return soft + (torch.sign(soft) - soft).detach()

    def forward(self, rows: Tensor) -> Tensor:
        """Scores for each symbol and then for the end, 0, given the symbols before it."""
        before = self.embedding(nn.functional.pad(rows, (1, 0)))
        states, _ = self.decoder(before, self.expand(self.bits(rows)).unsqueeze(0))
        return self.spell(states)


def words_of(entries: list[corpus.Entry]) -> Rows:
    lists = (entry.read() for entry in entries)
    rows = [padded(encode_words([form.segments for form in one.forms], one.transcription).asjp) for one in lists]
    distinct = np.unique(np.vstack(rows), axis=0)
    return distinct[distinct[:, 0] > 0]


def batch_of_one_length(words: Rows, random: np.random.Generator) -> Tensor:
    lengths = (words > 0).sum(1)
    length = random.choice(lengths)
    rows = words[random.choice(np.flatnonzero(lengths >= length), BATCH), :length]
    swapped = random.random(rows.shape) < SWAPPED_SHARE
    return torch.from_numpy(np.where(swapped, random.integers(1, ASJP_SYMBOLS, rows.shape), rows))


def train(words: Rows) -> Autoencoder:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    model = Autoencoder()
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=STEPS, pct_start=0.1)
    for step in range(STEPS):
        rows = batch_of_one_length(words, random)
        loss = nn.functional.cross_entropy(model(rows).transpose(1, 2), nn.functional.pad(rows, (0, 1)))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return model


def save_encoder(model: Autoencoder) -> None:
    weights = {name.removesuffix("_l0"): values for name, values in model.encoder.named_parameters()}
    weights |= {"embedding": model.embedding.weight, "code_weight": model.code.weight, "code_bias": model.code.bias}
    np.savez_compressed(WEIGHTS, **{name: values.detach().half().numpy() for name, values in weights.items()})


@torch.no_grad()
def report(model: Autoencoder, words: Rows) -> None:
    rows = torch.from_numpy(words)
    wanted = nn.functional.pad(rows, (0, 1))
    past_the_end = torch.arange(wanted.shape[1]) > (rows > 0).sum(1, keepdim=True)
    spelt_right = ((model(rows).argmax(2) == wanted) | past_the_end).all(1).float().mean()
    same_bits = (encode_bits(words, load_weights()) == (model.bits(rows) > 0).numpy()).mean()
    print(f"{spelt_right:.1%} of {len(words):,} words of unseen families are spelt again without a fault")
    print(f"{same_bits:.2%} of their bits are the same without PyTorch")


def main() -> None:
    torch.set_num_threads(1)
    scored = [entry for entry in corpus.entries() if (corpus.CORPUS / "glottolog" / f"{entry.name}.nwk").exists()]
    entries = corpus.trainable(without=frozenset().union(*(entry.families for entry in scored)))
    words = words_of(entries)
    print(f"{len(words):,} distinct words of {', '.join(entry.name for entry in entries)}", flush=True)
    model = train(words)
    save_encoder(model)
    unseen = words_of([entry for entry in scored if entry.use == "test"])
    report(model, unseen[np.random.default_rng(0).permutation(len(unseen))[:5000]])


if __name__ == "__main__":
    main()
