-- Backup and restore of every table in `project_tables`.
--
-- A restore fills a closed project, which nothing shows, and its last step swaps that for the
-- user's empty one. So it is whole or absent, however many requests it takes.

create function evalgate.backed_up_table(table_name text) returns regclass
language plpgsql stable set search_path = evalgate as $$
begin
    if not exists (select from project_tables where name = table_name) then
        raise exception 'This database has no table “%” to back up or restore.', table_name
            using errcode = 'PT400';
    end if;
    return format('evalgate.%I', table_name);
end $$;

create function evalgate.data_columns(relation regclass) returns name[]
language sql stable set search_path = evalgate as $$
    select array_agg(attname order by attnum) from pg_attribute
    where attrelid = relation and attnum > 0 and not attisdropped and attgenerated = ''
        and attname <> 'project_id'
$$;

create function evalgate.column_list(names name[]) returns text
language sql immutable set search_path = evalgate as $$
    select string_agg(quote_ident(name), ', ') from unnest(names) name
$$;

-- `events` grows with every change that could leave a backup inconsistent.
create function public.describe_backup() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'tables', (select json_agg(name order by position) from project_tables),
        'events', (select count(*) from audit_events where project_id = (select my_project())))
$$;

-- The rows after the key `after`, as JSON text of at most about 2 MB, and the last row's key.
create function public.backup_rows(table_name text, after text[]) returns json
language plpgsql stable set search_path = evalgate as $$
declare
    relation regclass := backed_up_table(table_name);
    columns name[] := data_columns(relation);
    key name[] := array(
        select attname from pg_index, unnest(indkey) with ordinality k (number, place), pg_attribute
        where indrelid = relation and indisprimary and attrelid = relation and attnum = number
            and attname <> 'project_id'
        order by place);
    conditions text := 'project_id = (select my_project())';
    item record;
    found_rows text[] := '{}';
    last_key text[];
    size integer := 0;
begin
    if table_name = 'runs' then
        conditions := conditions || ' and finished';
    elsif 'run_id' = any(columns) then
        conditions := conditions
            || ' and (run_id = any(array(select id from runs where not finished))) is not true';
    end if;
    if after is not null then
        conditions := conditions || format(' and (%s) > (%s)', column_list(key),
            (select string_agg(quote_literal(part), ', ') from unnest(after) part));
    end if;
    for item in execute format(
        'select array[%s]::text[] as key, to_json(item)::text as body
         from (select %s from %s where %s order by %1$s limit 5000) item',
        column_list(key), column_list(columns), relation, conditions)
    loop
        found_rows := found_rows || item.body;
        last_key := item.key;
        size := size + octet_length(item.body);
        exit when size > 2000000;
    end loop;
    return json_build_object(
        'count', cardinality(found_rows), 'last', last_key,
        'rows', '[' || array_to_string(found_rows, ',') || ']');
end $$;

create function evalgate.require_empty_project(project uuid) returns void
language plpgsql stable set search_path = evalgate as $$
declare
    table_name text;
    has_rows boolean;
begin
    for table_name in
        (select name from project_tables
         where name not in ('audit_events', 'results', 'result_details') order by position)
        union all select 'live_attempts'
    loop
        execute format('select exists (select from %I where project_id = $1)',
            case table_name when 'runs' then 'saved_runs' else table_name end)
        into has_rows using project;
        if has_rows then
            raise exception 'This account''s project already has %, and a restore never '
                'overwrites. Restore into a new account: evalgate signup makes one.',
                replace(table_name, '_', ' ') using errcode = 'PT400';
        end if;
    end loop;
end $$;

-- The three steps run as the tables' owner, to write what users cannot: finished runs and past
-- events. Each touches only the caller's projects.

create function public.begin_restore(restore_id uuid, project_name text, keywords text[])
returns json
language plpgsql security definer set search_path = evalgate set statement_timeout = '60s' as $$
begin
    perform require_empty_project(lock_project());
    delete from projects where owner = auth.uid() and not is_open;
    insert into projects (id, owner, is_open, name, forbidden_keywords)
    values (restore_id, auth.uid(), false, project_name, keywords);
    return 'true';
end $$;

create function evalgate.require_restore(restore_id uuid) returns void
language plpgsql stable set search_path = evalgate as $$
begin
    if not exists (
        select from projects where id = restore_id and owner = auth.uid() and not is_open
    ) then
        raise exception 'Another restore took this one''s place, so this one changed nothing.'
            using errcode = 'PT400';
    end if;
end $$;

-- A column that an older backup lacks takes its default.
create function public.restore_rows(restore_id uuid, table_name text, table_rows text) returns json
language plpgsql security definer set search_path = evalgate
set plan_cache_mode = force_custom_plan as $$
declare
    relation regclass := backed_up_table(table_name);
    sent json := table_rows;
    first_row jsonb := sent -> 0;
begin
    perform lock_project();
    perform require_restore(restore_id);
    execute format(
        'insert into %1$s (project_id, %2$s)
         select $1, %2$s from json_populate_recordset(null::%1$s, $2) on conflict do nothing',
        relation,
        column_list(
            array(select name from unnest(data_columns(relation)) name where first_row ? name)))
    using restore_id, sent;
    return 'true';
end $$;

create function public.finish_restore(restore_id uuid) returns json
language plpgsql security definer set search_path = evalgate set statement_timeout = '60s' as $$
declare
    replaced uuid := lock_project();
begin
    if replaced = restore_id then
        return 'true';
    end if;
    perform require_restore(restore_id);
    perform require_empty_project(replaced);
    -- The account's own history stays as it was written, beside the backup's.
    delete from audit_events
    where project_id = restore_id
        and id in (select id from audit_events where project_id = replaced);
    update audit_events set restored = true where project_id = restore_id;
    update audit_events set project_id = restore_id where project_id = replaced;
    update projects p set forbidden_keywords = p.forbidden_keywords || array(
        select keyword from projects own, unnest(own.forbidden_keywords) keyword
        where own.id = replaced and keyword <> all(p.forbidden_keywords))
    where p.id = restore_id;
    delete from projects where id = replaced;
    update projects set is_open = true where id = restore_id;
    perform log_event('project', 'restored', null, 'From a backup');
    return 'true';
end $$;

call evalgate.finish_patch(10, 'backup');
