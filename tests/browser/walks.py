"""Every page of the site, for the tests that walk over them all."""

from tests.access.addresses import Visitor, addresses
from tests.access.samples import fields_naming, furnish_dataset


def furnished_pages(user, mark="x"):
    """Makes the user an admin with a dataset that has one of everything. Returns its scope and each page's path."""
    user.is_superuser = True
    user.save()
    scope, ids = furnish_dataset(user, mark)
    visitor, fields, paths = Visitor(user), fields_naming(ids), []
    for address in addresses():
        if address.method == "GET" and not address.operation:
            response = visitor.send(address, ids, fields)
            if response.status_code == 200 and response.body.lstrip().lower().startswith(b"<!doctype html"):
                paths.append(response.wsgi_request.get_full_path())
    assert len(paths) > 40
    return scope, paths
