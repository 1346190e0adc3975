-- Documents and indexes, as store/interface.py defines them, and a row for each ended table.

CREATE TABLE rulekeeper.documents (
    shard smallint NOT NULL,
    name text COLLATE "C" NOT NULL,
    field text COLLATE "C" NOT NULL,
    value bytea NOT NULL,
    PRIMARY KEY (name, shard, field)
);

CREATE TABLE rulekeeper.indexes (
    shard smallint NOT NULL,
    name text COLLATE "C" NOT NULL,
    member text COLLATE "C" NOT NULL,
    PRIMARY KEY (name, shard, member)
);

CREATE TABLE rulekeeper.games (
    id text COLLATE "C" PRIMARY KEY,
    game text NOT NULL,
    create_time timestamptz NOT NULL,
    end_time timestamptz NOT NULL,
    end_reason text NOT NULL,
    moves integer NOT NULL,
    player_ids text[] NOT NULL,
    bots text[] NOT NULL,
    winning_seats integer[] NOT NULL,
    winner_ids text[] NOT NULL,
    labels jsonb NOT NULL
);
CREATE INDEX ON rulekeeper.games (end_time);
COMMENT ON TABLE rulekeeper.games IS 'One row for each ended table. Read it, but do not change it.';

-- A transaction first updates its shard's row. That serializes it with the shard's others at any
-- isolation level, and makes even one that writes nothing else wait for synchronous standbys.
CREATE TABLE rulekeeper.shards (
    shard smallint PRIMARY KEY,
    commits bigint NOT NULL DEFAULT 0
);
INSERT INTO rulekeeper.shards SELECT generate_series(0, 15);

-- A whole transaction is one call, so that no lock is ever held while waiting for a client.
-- The arrays hold its steps, expectations first. The verbs' numbers are those of `Verb`.
CREATE FUNCTION rulekeeper.commit_transaction(
    in_shard smallint, verbs integer[], keys text[], operands text[], contents bytea[],
    old_game_ids text[], new_games jsonb
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    step record;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        SET LOCAL synchronous_commit = on;
    END IF;
    UPDATE rulekeeper.shards SET commits = commits + 1 WHERE shard = in_shard;

    FOR step IN
        SELECT * FROM unnest(verbs, keys, operands, contents) AS s (verb, key, operand, content)
    LOOP
        CASE step.verb
        WHEN 1, 2 THEN  -- EXPECT, and EXPECT_ABSENT, whose content is null
            IF step.content IS DISTINCT FROM (
                SELECT value FROM rulekeeper.documents
                WHERE name = step.key AND shard = in_shard AND field = step.operand
            ) THEN
                RETURN false;
            END IF;
        WHEN 3 THEN  -- PUT
            INSERT INTO rulekeeper.documents VALUES (in_shard, step.key, step.operand, step.content)
            ON CONFLICT (name, shard, field) DO UPDATE SET value = excluded.value;
        WHEN 4 THEN  -- UNSET
            DELETE FROM rulekeeper.documents
            WHERE name = step.key AND shard = in_shard AND field = step.operand;
        WHEN 5 THEN  -- DROP
            DELETE FROM rulekeeper.documents WHERE name = step.key AND shard = in_shard;
            DELETE FROM rulekeeper.indexes WHERE name = step.key AND shard = in_shard;
        WHEN 6 THEN  -- DROP_IF_UNUSED
            DELETE FROM rulekeeper.documents
            WHERE name = step.key AND shard = in_shard AND NOT EXISTS (
                SELECT FROM rulekeeper.indexes WHERE name = step.operand AND shard = in_shard
            );
        WHEN 7 THEN  -- ADD
            INSERT INTO rulekeeper.indexes VALUES (in_shard, step.key, step.operand)
            ON CONFLICT DO NOTHING;
        WHEN 8 THEN  -- REMOVE
            DELETE FROM rulekeeper.indexes
            WHERE name = step.key AND shard = in_shard AND member = step.operand;
        END CASE;
    END LOOP;

    IF old_game_ids <> '{}' THEN
        DELETE FROM rulekeeper.games WHERE id = ANY (old_game_ids);
        INSERT INTO rulekeeper.games
        SELECT * FROM jsonb_populate_recordset(NULL::rulekeeper.games, new_games);
    END IF;
    RETURN true;
END
$$;
