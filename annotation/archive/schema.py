"""Which release's tables a database has."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from engine.errors import InputError


def is_new(database: BaseDatabaseWrapper) -> bool:
    return not MigrationRecorder(database).applied_migrations()


def pending_migrations(database: BaseDatabaseWrapper) -> bool:
    """Refuses the database of a later release, whose rules this code would break."""
    loader = MigrationExecutor(database).loader
    replaced = {name for migration in loader.replacements.values() for name in migration.replaces}
    applied = set(loader.applied_migrations)
    for app, name in sorted(applied - set(loader.disk_migrations) - replaced):
        if app in loader.migrated_apps:
            raise InputError(f"This data is from a newer cognateweb (it has {app}.{name}). Upgrade to open it.")
    return not applied.issuperset(loader.graph.nodes)


def upgrade(database: BaseDatabaseWrapper) -> None:
    if pending_migrations(database):
        executor = MigrationExecutor(database)
        executor.migrate(executor.loader.graph.leaf_nodes())
