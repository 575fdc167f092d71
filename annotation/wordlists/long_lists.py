"""Makes `field__in=values` safe for any number of values. SQLite takes 32,766 variables, unless built for more."""

import json
from typing import Any

from django.db.models import Field, ForeignObject
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

LONG = 1000


class LongIn(In):
    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        sql, values = super().process_rhs(compiler, connection)
        long = connection.vendor == "sqlite" and self.rhs_is_direct_value() and len(values) > LONG
        if long and all(isinstance(value, int | str) for value in values):
            return "(SELECT value FROM json_each(%s))", [json.dumps(values)]
        return sql, values


class LongRelatedIn(RelatedIn, LongIn):
    pass


def register() -> None:
    Field.register_lookup(LongIn)
    ForeignObject.register_lookup(LongRelatedIn)
