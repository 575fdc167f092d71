from annotation.wordlists.models import Form


def test_a_query_may_name_more_rows_than_sqlite_has_variables(scope):
    many = range(260_000)
    assert Form.objects.filter(language__in=many).count() == 30
    assert Form.objects.filter(identifier__in=[str(number) for number in range(21, 2000)]).count() == 10
    assert Form.objects.exclude(pk__in=[0, *range(10**9, 10**9 + 2000)]).count() == 30
