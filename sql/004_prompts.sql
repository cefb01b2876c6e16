-- Prompt versions, and the responses drafted for them.

create table evalgate.prompts (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null default gen_random_uuid(),
    name text not null,
    label text not null,
    text text not null,
    model text not null,
    tools text not null,
    status text not null check (status in ('draft', 'active', 'archived')),
    has_run boolean not null default false,
    revision integer not null default 1,
    is_demo boolean not null default false,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default clock_timestamp(),
    primary key (project_id, id),
    unique (project_id, name, label)
);
call evalgate.secure_table('prompts', 'select, insert, update, delete');

-- A project has one owner, so its drafts are that user's.
create table evalgate.drafts (
    project_id uuid not null,
    prompt_id uuid not null,
    case_id uuid not null,
    record text not null,
    updated_at timestamptz not null default now(),
    primary key (project_id, prompt_id, case_id),
    foreign key (project_id, prompt_id) references evalgate.prompts on delete cascade,
    foreign key (project_id, case_id) references evalgate.cases on delete cascade
);
create index on evalgate.drafts (project_id, case_id);
alter table evalgate.drafts alter project_id set statistics 0, alter prompt_id set statistics 0;
call evalgate.secure_table('drafts', 'select, insert, update, delete');

create function evalgate.find_prompt(prompt_id uuid) returns evalgate.prompts
language plpgsql stable set search_path = evalgate as $$
declare
    stored prompts;
begin
    select * into stored from prompts where project_id = (select my_project()) and id = prompt_id;
    if not found then
        raise exception 'This prompt version has been deleted.' using errcode = 'PT404';
    end if;
    return stored;
end $$;

create function evalgate.prompt_title(name text, label text) returns text
language sql immutable set search_path = evalgate as $$
    select name || ' · ' || label
$$;

create function evalgate.require_free_label(sent evalgate.prompts, prompt_id uuid) returns void
language plpgsql stable set search_path = evalgate as $$
begin
    if exists (
        select from prompts
        where project_id = (select my_project()) and (name, label) = (sent.name, sent.label)
            and id <> prompt_id
    ) then
        raise exception '“%” already has a version labelled “%”. Choose another label.',
            sent.name, sent.label using errcode = 'PT400';
    end if;
end $$;

-- The first free label after this one: v1 gives v2, and draft gives draft-2.
create function evalgate.next_label(stored evalgate.prompts) returns text
language plpgsql stable set search_path = evalgate as $$
declare
    parts text[] := coalesce(
        regexp_match(stored.label, '^(.{0,189}[^0-9]|)([0-9]{1,8})$'),
        array[left(stored.label, 189) || '-', '1']);
    number integer := parts[2]::integer + 1;
begin
    while exists (
        select from prompts
        where project_id = stored.project_id and name = stored.name and label = parts[1] || number
    ) loop
        number := number + 1;
    end loop;
    return parts[1] || number;
end $$;

create function public.list_prompts(search text, statuses text[]) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(p order by created_at desc), '[]') from prompts p
    where project_id = (select my_project())
        and (cardinality(statuses) = 0 or status = any(statuses))
        and (search = ''
            or strpos(lower(concat_ws(E'\n', name, label, model, text)), lower(search)) > 0)
$$;

create function public.get_prompt(prompt_id uuid) returns json
language sql stable set search_path = evalgate as $$
    select to_json(find_prompt(prompt_id))
$$;

-- The caller makes the id, so that sending the request again adds nothing.
create function public.create_prompt(prompt_id uuid, prompt_row jsonb, demo boolean) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    sent prompts := jsonb_populate_record(null::prompts, prompt_row);
begin
    perform require_free_label(sent, prompt_id);
    insert into prompts (project_id, id, name, label, text, model, tools, status, is_demo)
    values (
        project, prompt_id, sent.name, sent.label, sent.text, sent.model, sent.tools, sent.status,
        demo)
    on conflict (project_id, id) do nothing;
    if found then
        perform log_event('prompt', 'created', prompt_id, prompt_title(sent.name, sent.label));
    end if;
    return public.get_prompt(prompt_id);
end $$;

create function evalgate.require_runnable(stored evalgate.prompts) returns void
language plpgsql stable set search_path = evalgate as $$
begin
    if stored.status = 'archived' then
        raise exception '“%” is archived, so it cannot run. Restore it on the Prompts page.',
            prompt_title(stored.name, stored.label) using errcode = 'PT400';
    end if;
end $$;

-- The version with this name and label, added if the registry lacks it and never edited.
create function public.ensure_prompt(prompt_row jsonb, demo boolean, add_missing boolean)
returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    sent prompts := jsonb_populate_record(null::prompts, prompt_row);
    stored prompts;
begin
    select * into stored from prompts
    where project_id = project and (name, label) = (sent.name, sent.label);
    if not found then
        return case when add_missing
            then public.create_prompt(gen_random_uuid(), prompt_row, demo) end;
    end if;
    if stored.text <> sent.text then
        raise exception '“%” is already registered with other text. '
            'Give this text a new label, such as “%”.',
            prompt_title(stored.name, stored.label), next_label(stored) using errcode = 'PT400';
    end if;
    perform require_runnable(stored);
    return to_json(stored);
end $$;

create function public.duplicate_prompt(prompt_id uuid, copy_id uuid) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    original prompts := find_prompt(prompt_id);
begin
    return public.create_prompt(
        copy_id,
        to_jsonb(original) || jsonb_build_object('label', next_label(original), 'status', 'draft'),
        false);
end $$;

-- New text, model or tools for a version that has run become the version `new_id`, with its drafts.
create function public.edit_prompt(
    prompt_id uuid, seen_revision integer, prompt_row jsonb, new_id uuid
) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    stored prompts := find_prompt(prompt_id);
    sent prompts := jsonb_populate_record(stored, prompt_row);
begin
    if sent = stored then
        return to_json(stored);
    end if;
    if stored.revision is distinct from seen_revision then
        raise exception '“%” was changed elsewhere since you opened it. Nothing was saved.',
            prompt_title(stored.name, stored.label) using errcode = 'PT409';
    end if;
    if stored.has_run
        and (sent.text, sent.model, sent.tools) <> (stored.text, stored.model, stored.tools) then
        if (sent.name, sent.label) = (stored.name, stored.label) then
            sent.label := next_label(stored);
        end if;
        -- Drafts stay with the old version: its responses say nothing about this one.
        return public.create_prompt(new_id, to_jsonb(sent), false);
    end if;
    perform require_free_label(sent, prompt_id);
    update prompts set
        name = sent.name, label = sent.label, text = sent.text, model = sent.model,
        tools = sent.tools, status = sent.status,
        revision = revision + 1, is_demo = false, updated_at = now()
    where project_id = project and id = prompt_id;
    perform log_event('prompt', 'changed', prompt_id, prompt_title(sent.name, sent.label),
        changed_fields(to_jsonb(stored), to_jsonb(sent)));
    return public.get_prompt(prompt_id);
end $$;

create function public.set_prompt_status(ids uuid[], new_status text) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    action text;
    changed uuid[];
    titles text[];
begin
    select status_action(new_status, every(status = 'archived')) into action
    from prompts where project_id = project and id = any(ids) and status <> new_status;
    with done as (
        update prompts set status = new_status, revision = revision + 1, updated_at = now()
        where project_id = project and id = any(ids) and status <> new_status
        returning id, name, label
    ) select array_agg(id), array_agg(prompt_title(name, label)) into changed, titles from done;
    return to_json(log_bulk_event(
        'prompt', action, changed, titles, jsonb_build_object('status', new_status)));
end $$;

create function public.delete_prompts(ids uuid[]) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    deleted uuid[];
    titles text[];
begin
    with done as (
        delete from prompts where project_id = project and id = any(ids) returning id, name, label
    ) select array_agg(id), array_agg(prompt_title(name, label)) into deleted, titles from done;
    return to_json(log_bulk_event('prompt', 'deleted', deleted, titles));
end $$;

-- A case that was deleted meanwhile is skipped, so that it does not cost the other drafts.
create function public.save_drafts(version_id uuid, draft_rows jsonb) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
declare
    project uuid := (find_prompt(version_id)).project_id;
    sent_ids uuid[] := array(
        select case_id from jsonb_populate_recordset(null::drafts, draft_rows));
    known uuid[] := array(
        select id from cases where project_id = project and id = any(sent_ids) for key share);
begin
    insert into drafts (project_id, prompt_id, case_id, record)
    select project, version_id, sent.case_id, sent.record
    from jsonb_populate_recordset(null::drafts, draft_rows) sent where sent.case_id = any(known)
    on conflict (project_id, prompt_id, case_id)
    do update set record = excluded.record, updated_at = now();
    return 'true';
end $$;

create function public.get_drafts(version_id uuid, case_ids uuid[]) returns json
language plpgsql stable set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
begin
    return (
        select coalesce(json_agg(json_build_object('case_id', case_id, 'record', record)), '[]')
        from drafts
        where project_id = (select my_project()) and prompt_id = version_id
            and case_id = any(case_ids));
end $$;

create function public.list_drafted_cases(version_id uuid) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(case_id), '[]') from drafts
    where project_id = (select my_project()) and prompt_id = version_id
$$;

-- Null `case_ids` means every case.
create function public.clear_drafts(version_id uuid, case_ids uuid[]) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan
set statement_timeout = '60s' as $$
begin
    delete from drafts
    where project_id = (select my_project()) and prompt_id = version_id
        and (case_ids is null or case_id = any(case_ids));
    return 'true';
end $$;

call evalgate.finish_patch(4, 'prompts');
