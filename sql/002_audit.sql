-- The audit trail, and the changes to a project's own settings that it records.

-- `restored` marks an event that came from a backup file rather than from this database.
create table evalgate.audit_events (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null default gen_random_uuid(),
    created_at timestamptz not null default clock_timestamp(),
    entity text not null,
    action text not null,
    entity_id uuid,
    subject text not null,
    details jsonb not null default '{}',
    restored boolean not null default false,
    primary key (project_id, id)
);
create index on evalgate.audit_events (project_id, created_at, id);
call evalgate.secure_table('audit_events', 'select');

-- The only way to write an event. The Data API cannot reach it, so users cannot forge one.
create function evalgate.log_event(
    entity text, action text, entity_id uuid, subject text, details jsonb default '{}'
) returns void
language sql security definer set search_path = evalgate as $$
    insert into evalgate.audit_events (project_id, entity, action, entity_id, subject, details)
    values (evalgate.my_project(), entity, action, entity_id, subject, details)
$$;

-- One event for an action on any number of rows, and none if there were none. Returns the number.
create function evalgate.log_bulk_event(
    entity text, action text, ids uuid[], names text[], details jsonb default '{}'
) returns integer
language plpgsql set search_path = evalgate as $$
declare
    total integer := coalesce(cardinality(ids), 0);
begin
    if total = 1 then
        perform log_event(entity, action, ids[1], names[1], details);
    elsif total > 1 then
        perform log_event(
            entity, action, null, format('%s %ss', to_char(total, 'FM999,999,999'), entity),
            details || jsonb_build_object('count', total, 'names', names[1:20]));
    end if;
    return total;
end $$;

create function public.list_audit_events(
    entities text[], actions text[], search text, since timestamptz, until timestamptz,
    before_time timestamptz, before_id uuid, page_size integer
) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(page order by created_at desc, id desc), '[]') from (
        select id, created_at, entity, action, entity_id, subject, details, restored
        from audit_events
        where project_id = (select my_project())
            and (created_at, id) < (coalesce(before_time, 'infinity'), before_id)
            and created_at >= coalesce(since, '-infinity')
            and created_at < coalesce(until, 'infinity')
            and (cardinality(entities) = 0 or entity = any(entities))
            and (cardinality(actions) = 0 or action = any(actions))
            and (search = ''
                or strpos(lower(concat(subject, details ->> 'names')), lower(search)) > 0)
        order by created_at desc, id desc
        limit page_size
    ) page
$$;

create function public.list_audit_kinds() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'entities', coalesce(json_agg(distinct entity), '[]'),
        'actions', coalesce(json_agg(distinct action), '[]'))
    from (
        select distinct entity, action from audit_events where project_id = (select my_project())
    ) kinds
$$;

create function public.rename_project(new_name text) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
begin
    update projects set name = new_name where id = project and name <> new_name;
    if found then
        perform log_event('project', 'changed', null, new_name, '{"fields": ["name"]}');
    end if;
    return public.get_project();
end $$;

-- `seen` is the list that the caller was looking at, if it was looking at one.
create function public.set_forbidden_keywords(keywords text[], seen text[]) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    stored projects := (select p from projects p where id = project);
begin
    if stored.forbidden_keywords <> keywords then
        if stored.forbidden_keywords <> seen then
            raise exception 'The project''s forbidden keywords were changed elsewhere since you '
                'opened them. Nothing was saved.' using errcode = 'PT409';
        end if;
        update projects set forbidden_keywords = keywords where id = project;
        perform log_event(
            'project', 'changed', null, stored.name, '{"fields": ["forbidden_keywords"]}');
    end if;
    return public.get_project();
end $$;

call evalgate.finish_patch(2, 'audit');
