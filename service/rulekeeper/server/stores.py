"""Opens the stores that the settings name."""

from rulekeeper.server.settings import Settings
from rulekeeper.store.postgres.store import PostgresStore
from rulekeeper.store.redis.store import RedisStore
from rulekeeper.store.redis.url import RedisUrl
from rulekeeper.store.roles import Stores
from rulekeeper.store.sqlite import SqliteStore


def open_stores(settings: Settings, *, for_backup: bool = False) -> Stores:
    """For a backup, nothing is created or migrated, and SQLite is read as a snapshot."""
    if settings.redis_url is None:
        embedded = SqliteStore(settings.data_dir, snapshot=for_backup)
        return Stores(embedded, embedded)
    password = settings.redis_password.get_secret_value() if settings.redis_password else None
    url = RedisUrl.parse(settings.redis_url.get_secret_value(), password)
    redis = RedisStore(url, allow_data_loss=settings.allow_data_loss)
    if settings.database_url is None:
        return Stores(redis, redis)
    database = PostgresStore(settings.database_url.get_secret_value().strip(), read_only=for_backup)
    return Stores(redis, database, has_database=True)
