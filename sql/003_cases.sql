-- The registry of test cases.

-- `record` is the case but for its name, status, category, priority and tags.
-- `position` is the order of creation.
create table evalgate.cases (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null default gen_random_uuid(),
    position integer not null,
    name text not null,
    status text not null check (status in ('draft', 'active', 'archived')),
    category text not null,
    priority text not null,
    tags text[] not null,
    has_check boolean not null,
    search_text text not null,
    record text not null,
    revision integer not null default 1,
    is_demo boolean not null default false,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    primary key (project_id, id),
    unique (project_id, name),
    check (has_check or status <> 'active')
) with (toast_tuple_target = 4080);
create index on evalgate.cases (project_id, position) include (status);
create index on evalgate.cases (project_id) where is_demo;
-- Statistics would say that a project newer than they are has one row, and after its first import
-- that makes lookups by id quadratic.
alter table evalgate.cases alter project_id set statistics 0;
call evalgate.secure_table('cases', 'select, insert, update, delete');

-- The parts of an import that is too large for one request, until its last part arrives.
-- Part -1 then holds the outcome, to answer that last request if it is sent again.
create table evalgate.case_uploads (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null,
    part integer not null,
    case_rows jsonb not null,
    created_at timestamptz not null default now(),
    primary key (project_id, id, part)
);
alter table evalgate.case_uploads alter case_rows set storage external;
call evalgate.secure_table('case_uploads', 'select, insert, delete', backed_up => false);

-- These two have no `set` clause, so that the planner can inline them. Their bodies are bound to
-- their objects here, and no search path can change that.
create function evalgate.case_json(c evalgate.cases) returns json
language sql stable
    return json_build_object(
        'id', c.id, 'position', c.position, 'name', c.name, 'status', c.status,
        'category', c.category, 'priority', c.priority, 'tags', c.tags, 'record', c.record,
        'revision', c.revision, 'is_demo', c.is_demo,
        'created_at', c.created_at, 'updated_at', c.updated_at);

create function evalgate.matching_cases(
    search text, categories text[], priorities text[], statuses text[], any_tags text[]
) returns setof evalgate.cases
language sql stable
begin atomic
    select * from evalgate.cases c
    where c.project_id = (select evalgate.my_project())
        and (cardinality(categories) = 0 or c.category = any(categories))
        and (cardinality(priorities) = 0 or c.priority = any(priorities))
        and (cardinality(statuses) = 0 or c.status = any(statuses))
        and (cardinality(any_tags) = 0 or c.tags && any_tags)
        and (search = '' or strpos(c.search_text, search) > 0
            or strpos(lower(array_to_string(c.name || c.tags, E'\n')), search) > 0);
end;

create function public.list_cases(
    search text, categories text[], priorities text[], statuses text[], any_tags text[],
    after integer, page_size integer
) returns json
language plpgsql stable set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
begin
    return json_build_object(
        'matching',
        (select count(*) from matching_cases(search, categories, priorities, statuses, any_tags)),
        'rows', (
            select coalesce(json_agg(case_json(page) order by position), '[]') from (
                select * from matching_cases(search, categories, priorities, statuses, any_tags)
                where position > after order by position limit page_size
            ) page));
end $$;

create function public.list_case_names(
    search text, categories text[], priorities text[], statuses text[], any_tags text[]
) returns json
language plpgsql stable set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
begin
    return (
        select coalesce(json_agg(json_build_array(id, name) order by position), '[]')
        from matching_cases(search, categories, priorities, statuses, any_tags));
end $$;

create function public.get_cases(ids uuid[]) returns json
language plpgsql stable set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
begin
    return (
        select coalesce(json_agg(case_json(c)), '[]') from cases c
        where project_id = (select my_project()) and id = any(ids));
end $$;

create function public.get_case_by_name(wanted text) returns json
language sql stable set search_path = evalgate as $$
    select case_json(c) from cases c where project_id = (select my_project()) and name = wanted
$$;

create function public.count_cases() returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_object_agg(status, total), '{}') from (
        select status, count(*) as total from cases
        where project_id = (select my_project()) group by status
    ) counts
$$;

create function public.list_case_tags() returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(tag order by lower(tag)), '[]')
    from (
        select distinct unnest(tags) as tag from cases where project_id = (select my_project())
    ) tags
$$;

create function evalgate.find_case(case_id uuid) returns evalgate.cases
language plpgsql stable set search_path = evalgate as $$
declare
    stored cases;
begin
    select * into stored from cases where project_id = (select my_project()) and id = case_id;
    if not found then
        raise exception 'This case has been deleted.' using errcode = 'PT404';
    end if;
    return stored;
end $$;

create function evalgate.require_free_case_name(wanted text, case_id uuid) returns void
language plpgsql stable set search_path = evalgate as $$
begin
    if exists (
        select from cases
        where project_id = (select my_project()) and name = wanted and id <> case_id
    ) then
        raise exception 'A case named “%” already exists. Choose another name.', wanted
            using errcode = 'PT400';
    end if;
end $$;

-- The caller makes the id, so that sending the request again adds nothing.
create function public.create_case(case_id uuid, case_row jsonb) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    sent cases := jsonb_populate_record(null::cases, case_row);
begin
    perform require_free_case_name(sent.name, case_id);
    insert into cases (
        project_id, id, position, name, status, category, priority, tags, has_check, search_text,
        record)
    select project, case_id, coalesce(max(position), 0) + 1, sent.name, sent.status, sent.category,
        sent.priority, sent.tags, sent.has_check, sent.search_text, sent.record
    from cases where project_id = project
    on conflict (project_id, id) do nothing;
    if found then
        perform log_event('case', 'created', case_id, sent.name);
    end if;
    return case_json(find_case(case_id));
end $$;

create function public.duplicate_case(case_id uuid, copy_id uuid) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    original cases := find_case(case_id);
    copy_name text := left(original.name, 185) || ' (copy)';
    copies integer := 1;
begin
    while exists (
        select from cases where project_id = project and name = copy_name and id <> copy_id
    ) loop
        copies := copies + 1;
        copy_name := format('%s (copy %s)', left(original.name, 185), copies);
    end loop;
    return public.create_case(copy_id, to_jsonb(original) || jsonb_build_object('name', copy_name));
end $$;

-- The fields that a user writes, to tell whether and how a case changed.
create function evalgate.case_fields(c evalgate.cases) returns jsonb
language sql stable set search_path = evalgate as $$
    select c.record::jsonb || jsonb_build_object(
        'name', c.name, 'status', c.status, 'category', c.category, 'priority', c.priority,
        'tags', c.tags)
$$;

create function evalgate.changed_fields(before jsonb, after jsonb) returns jsonb
language sql immutable set search_path = evalgate as $$
    select jsonb_build_object('fields', coalesce(jsonb_agg(key), '[]'))
    from jsonb_object_keys(before || after) key
    where before -> key is distinct from after -> key
$$;

-- A demo case that the user has edited is theirs, and outlives the demo.
create function public.edit_case(case_id uuid, seen_revision integer, case_row jsonb) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    stored cases := find_case(case_id);
    sent cases := jsonb_populate_record(null::cases, case_row);
begin
    if case_fields(stored) = case_fields(sent) then
        return case_json(stored);
    end if;
    if stored.revision is distinct from seen_revision then
        raise exception '“%” was changed elsewhere since you opened it. Nothing was saved.',
            stored.name using errcode = 'PT409';
    end if;
    perform require_free_case_name(sent.name, case_id);
    update cases set
        name = sent.name, status = sent.status, category = sent.category, priority = sent.priority,
        tags = sent.tags, has_check = sent.has_check, search_text = sent.search_text,
        record = sent.record, revision = revision + 1, is_demo = false, updated_at = now()
    where project_id = project and id = case_id;
    perform log_event(
        'case', 'changed', case_id, sent.name,
        changed_fields(case_fields(stored), case_fields(sent)));
    return case_json(find_case(case_id));
end $$;

create function evalgate.status_action(new_status text, all_were_archived boolean) returns text
language sql immutable set search_path = evalgate as $$
    select case
        when new_status = 'archived' then 'archived'
        when all_were_archived then 'restored'
        else 'changed'
    end
$$;

create function public.set_case_status(ids uuid[], new_status text) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    unchecked text;
    action text;
    changed uuid[];
    names text[];
begin
    select min(name) filter (where not has_check),
        status_action(new_status, every(status = 'archived'))
    into unchecked, action
    from cases where project_id = project and id = any(ids) and status <> new_status;
    if new_status = 'active' and unchecked is not null then
        raise exception '“%” has no check, so it cannot be active. Nothing was changed.', unchecked
            using errcode = 'PT400';
    end if;
    with done as (
        update cases set status = new_status, revision = revision + 1, updated_at = now()
        where project_id = project and id = any(ids) and status <> new_status
        returning id, name
    ) select array_agg(id), array_agg(name) into changed, names from done;
    return to_json(log_bulk_event(
        'case', action, changed, names, jsonb_build_object('status', new_status)));
end $$;

-- A null category or priority stays as it is.
create function public.relabel_cases(
    ids uuid[], new_category text, new_priority text, new_tags text[]
) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    changed uuid[];
    names text[];
begin
    with done as (
        update cases set
            category = coalesce(new_category, category),
            priority = coalesce(new_priority, priority),
            tags = tags || array(select tag from unnest(new_tags) tag where tag <> all(tags)),
            revision = revision + 1, updated_at = now()
        where project_id = project and id = any(ids)
            and (category <> new_category or priority <> new_priority or not tags @> new_tags)
        returning id, name
    ) select array_agg(id), array_agg(name) into changed, names from done;
    return to_json(log_bulk_event('case', 'changed', changed, names, changed_fields(
        '{"category": null, "priority": null, "tags": []}',
        jsonb_build_object('category', new_category, 'priority', new_priority, 'tags', new_tags))));
end $$;

create function public.delete_cases(ids uuid[]) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    deleted uuid[];
    names text[];
begin
    with done as (
        delete from cases where project_id = project and id = any(ids) returning id, name
    ) select array_agg(id), array_agg(name) into deleted, names from done;
    return to_json(log_bulk_event('case', 'deleted', deleted, names));
end $$;

create function public.upload_cases(upload_id uuid, part_number integer, case_rows jsonb)
returns json
language sql set search_path = evalgate as $$
    insert into case_uploads (project_id, id, part, case_rows)
    values (my_project(), upload_id, part_number, case_rows)
    on conflict do nothing;
    select 'true'::json;
$$;

-- Applies the uploaded parts and `last_rows` together. A row's `position` is its place in the file.
create function public.import_cases(
    upload_id uuid, parts integer, last_rows jsonb, update_existing boolean, demo boolean
) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    last_position integer := (
        select coalesce(max(position), 0) from cases where project_id = project);
    ids uuid[];
    names text[];
    counts jsonb := (
        select case_rows from case_uploads
        where project_id = project and id = upload_id and part = -1);
begin
    if counts is not null then
        return counts;
    end if;
    if parts <> (
        select count(*) from case_uploads where project_id = project and id = upload_id
    ) then
        raise exception 'Part of the import did not arrive, so nothing changed. Import it again.'
            using errcode = 'PT400';
    end if;
    with uploads as (
        select case_rows from case_uploads where project_id = project and id = upload_id
        union all select last_rows
    ), done as (
        insert into cases as stored (
            project_id, position, name, status, category, priority, tags, has_check, search_text,
            record, is_demo)
        select project, last_position + position, name, status, category, priority, tags, has_check,
            search_text, record, demo
        from uploads, jsonb_populate_recordset(null::cases, case_rows)
        on conflict (project_id, name) do update set
            status = excluded.status, category = excluded.category, priority = excluded.priority,
            tags = excluded.tags, has_check = excluded.has_check,
            search_text = excluded.search_text, record = excluded.record,
            revision = stored.revision + 1, is_demo = false, updated_at = now()
        where update_existing
            and (stored.status, stored.category, stored.priority, stored.tags, stored.record) <> (
                excluded.status, excluded.category, excluded.priority, excluded.tags,
                excluded.record)
        returning id, name, revision
    )
    select array_agg(id), array_agg(name), jsonb_build_object(
        'added', count(*) filter (where revision = 1),
        'updated', count(*) filter (where revision > 1))
    into ids, names, counts from done;
    delete from case_uploads
    where project_id = project and (id = upload_id or created_at < now() - interval '1 day');
    perform public.upload_cases(upload_id, -1, counts);
    perform log_bulk_event('case', 'imported', ids, names, counts);
    return counts;
end $$;

call evalgate.finish_patch(3, 'cases');
