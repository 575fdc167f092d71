"""Naming rows that are someone else's, at every address."""

from annotation.access.rules import ADMIN, PUBLIC
from tests.access.addresses import addresses
from tests.access.evidence import text_of
from tests.access.samples import fields_naming


def trespasses(visitor, own, foreign, guarded, mark):
    """What a visitor achieves by putting foreign ids among their own: in the path one by one, then in the fields."""
    faults = []
    own_fields, foreign_fields = fields_naming(own), fields_naming(own | foreign)

    def attempt(address, what, ids, fields, *, must_fail, **options):
        found = []
        response = visitor.send(address, ids, fields, on_write=lambda: found.extend(guarded.harm()), **options)
        if mark in text_of(response):
            found.append("read it")
        if response.status_code == 500 or (must_fail and response.status_code < 400):
            found.append(f"got {response.status_code}")
        faults.extend(f"{address} with a foreign {what} {fault}" for fault in found)
        return response.status_code

    for address in addresses():
        if address.rule in (PUBLIC, ADMIN):
            continue
        if address.in_dataset and (address.operation or address.method == "GET"):
            attempt(address, "layer", own, own_fields, layer=foreign["layer_id"], must_fail=True)
        for kind in foreign.keys() & address.parameters.values():
            attempt(address, kind, own | {kind: foreign[kind]}, own_fields, must_fail=True)
        if attempt(address, "optional field", own, foreign_fields, optional=True, must_fail=False) in (400, 404):
            attempt(address, "field", own, foreign_fields, must_fail=False)
    return faults
