from django.db import connection

from annotation.prepared import prepared, prepared_values
from annotation.review import queries
from annotation.wordlists.models import Dataset
from tests import site


def test_a_prepared_query_gives_what_the_same_query_gives(scope):
    scope.dataset.branch_order = ["Dutch"]
    scope.dataset.save()
    fields = [field.attname for field in Dataset._meta.concrete_fields]
    expected = Dataset.objects.values_list(*fields).get()
    (dataset,) = prepared(lambda pk: Dataset.objects.filter(pk=pk))(scope.dataset.pk)
    (values,) = prepared_values(lambda pk: Dataset.objects.filter(pk=pk).values_list(*fields))(scope.dataset.pk)
    assert repr(tuple(getattr(dataset, name) for name in fields)) == repr(tuple(values)) == repr(expected)


def test_what_was_left_out_is_fetched_when_it_is_wanted(scope):
    form = queries.forms(site.board_of(scope, "hand").concept.pk)[0]
    assert (form.get_deferred_fields(), form.sources, form.concept.name) == ({"extra", "sources"}, [], "hand")


def test_other_queries_still_take_more_values_than_postgres_can_bind(scope):
    queries.concept(1)
    with connection.cursor() as cursor:
        count = 70_000 if connection.vendor == "postgresql" else 999
        cursor.execute(f"SELECT 1 IN ({', '.join(['%s'] * count)})", [1] * count)
        assert cursor.fetchone()[0]
