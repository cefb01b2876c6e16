-- Runs. One arrives in parts and is then finished; until then nothing shows it, and afterwards
-- nothing can change it. It holds its own copy of the prompt and the cases.

create table evalgate.runs (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null,
    created_at timestamptz not null,
    prompt_id uuid,
    prompt_name text not null,
    prompt_label text not null,
    model text not null,
    source text not null,
    gate text not null,
    decision text not null check (decision in ('ship', 'needs_review', 'block')),
    average double precision not null,
    simulated boolean not null,
    complete boolean not null,
    parent_id uuid,
    judge_model text,
    case_count integer not null,
    result_count integer not null,
    passed integer not null,
    failed integer not null,
    errors integer not null,
    safety_failures integer not null,
    summary text not null,
    is_demo boolean not null,
    finished boolean not null default false,
    received_at timestamptz not null default now(),
    primary key (project_id, id),
    foreign key (project_id, prompt_id) references evalgate.prompts on delete set null (prompt_id)
);
create index on evalgate.runs (project_id, created_at, id);
create index on evalgate.runs (project_id, prompt_id);
call evalgate.secure_table('runs', 'select, insert, update (finished, prompt_id), delete');
create policy frozen on evalgate.runs as restrictive for update
    using (not finished) with check (true);

-- Read runs through this view, and results only by joining to it.
create view evalgate.saved_runs with (security_invoker) as
select * from evalgate.runs where finished;
revoke all on evalgate.saved_runs from public, anon, authenticated;
grant select on evalgate.saved_runs to authenticated;

-- What is filtered and aggregated, kept narrow. `position` counts from 0 in the order of the run.
create table evalgate.results (
    project_id uuid not null,
    run_id uuid not null,
    position integer not null,
    trial integer not null,
    total double precision not null,
    quality double precision,
    safety double precision,
    format double precision,
    latency double precision,
    cost double precision,
    latency_ms double precision,
    cost_usd double precision,
    judge_score double precision,
    unsafe boolean not null,
    held boolean not null,
    outcome text not null check (outcome in ('pass', 'fail', 'error')),
    category text not null,
    priority text not null,
    case_name text not null,
    fingerprint text not null,
    judge_status text,
    tags text[] not null,
    missed text[] not null,
    hit text[] not null,
    primary key (project_id, run_id, position),
    foreign key (project_id, run_id) references evalgate.runs on delete cascade
);
call evalgate.secure_table('results', 'select, insert');

-- `record` is the whole result but for the case's input and the response's text.
create table evalgate.result_details (
    project_id uuid not null,
    run_id uuid not null,
    position integer not null,
    input text not null,
    response text not null,
    record text not null,
    primary key (project_id, run_id, position),
    foreign key (project_id, run_id) references evalgate.runs on delete cascade
) with (toast_tuple_target = 8160);
call evalgate.secure_table('result_details', 'select, insert');

create policy frozen on evalgate.results as restrictive for insert
    with check (run_id = any(array(select id from evalgate.runs where not finished)));
create policy frozen on evalgate.result_details as restrictive for insert
    with check (run_id = any(array(select id from evalgate.runs where not finished)));

create function evalgate.run_json(run evalgate.saved_runs) returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'summary', run.summary, 'prompt_id', run.prompt_id, 'is_demo', run.is_demo)
$$;

-- Returns whether results are still wanted: false if this run was saved before.
create function public.begin_run(run_row jsonb) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    sent runs := jsonb_populate_record(null::runs, run_row);
    version prompts := (select p from prompts p where project_id = project and id = sent.prompt_id);
begin
    if exists (select from saved_runs where project_id = project and id = sent.id) then
        return 'false';
    end if;
    perform require_runnable(version);
    -- Sweeps up abandoned saves, and an earlier attempt at this one whose results may differ.
    delete from runs
    where project_id = project and not finished
        and (received_at < now() - interval '1 day' or (id = sent.id and summary <> sent.summary));
    sent.project_id := project;
    sent.prompt_id := version.id;
    sent.finished := false;
    sent.received_at := now();
    insert into runs select (sent).* on conflict do nothing;
    return 'true';
end $$;

-- `digest` is the MD5 of the run's summary: parts of two different attempts never mix.
create function public.add_results(target uuid, digest text, result_rows jsonb) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
declare
    project uuid := my_project();
    first_position integer := result_rows -> 0 -> 'position';
begin
    perform from runs
    where project_id = project and id = target and md5(summary) = digest for share;
    if not found then
        return 'false';
    end if;
    perform pg_advisory_xact_lock(hashtext(project::text || target), first_position);
    if not exists (
        select from result_details
        where project_id = project and run_id = target and position = first_position
    ) then
        insert into results
        select project, target, position, trial, total, quality, safety, format, latency, cost,
            latency_ms, cost_usd, judge_score, unsafe, held, outcome, category, priority, case_name,
            fingerprint, judge_status, tags, missed, hit
        from jsonb_populate_recordset(null::results, result_rows);
        insert into result_details
        select project, target, position, input, response, record
        from jsonb_populate_recordset(null::result_details, result_rows);
    end if;
    return 'true';
end $$;

-- What Audit says of a run, when it is decided and when it is deleted.
create function evalgate.run_details(run evalgate.runs) returns jsonb
language sql immutable set search_path = evalgate as $$
    select jsonb_build_object(
        'decision', run.decision, 'average', run.average, 'gate', run.gate, 'source', run.source,
        'cases', run.case_count, 'active_cases', run.summary::json -> 'active_cases',
        'simulated', run.simulated)
$$;

create function public.finish_run(target uuid) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
declare
    project uuid := lock_project();
    run runs := (select r from runs r where project_id = project and id = target);
    version prompts := (select p from prompts p where project_id = project and id = run.prompt_id);
begin
    if run.finished then
        return 'true';
    end if;
    if run.result_count is distinct from (
        select count(*) from results where project_id = project and run_id = target
    ) then
        raise exception 'Part of the run did not arrive, so it was not saved. Save it again.'
            using errcode = 'PT400';
    end if;
    perform require_runnable(version);
    -- A version that was rewritten while the run was being made is not the one that ran.
    if version.text <> coalesce(run.summary::json #>> '{prompt,text}', '') then
        version := null;
    end if;
    update prompts set has_run = true
    where project_id = project and id = version.id and not has_run;
    update runs set finished = true, prompt_id = version.id
    where project_id = project and id = target;
    perform log_event('run', 'decided', target, prompt_title(run.prompt_name, run.prompt_label),
        run_details(run));
    return 'true';
end $$;

create function public.get_run(target uuid) returns json
language sql stable set search_path = evalgate as $$
    select run_json(r) from saved_runs r where project_id = (select my_project()) and id = target
$$;

create function public.list_runs(before_time timestamptz, before_id uuid, page_size integer)
returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(run_json(page) order by created_at desc, id desc), '[]') from (
        select * from saved_runs
        where project_id = (select my_project())
            and (created_at, id) < (coalesce(before_time, 'infinity'), before_id)
        order by created_at desc, id desc limit page_size
    ) page
$$;

-- Up to `page_size` results from position `start`, fewer once they pass 8 MB.
create function public.get_results(target uuid, start integer, page_size integer) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(
        json_build_object('input', input, 'response', response, 'record', record)
        order by position), '[]')
    from (
        select d.*, sum(octet_length(input) + octet_length(response) + octet_length(record)) over (
            order by position rows between unbounded preceding and 1 preceding) as bytes_before
        from result_details d
        where project_id = (select my_project()) and run_id = target
            and position >= start and position < start + page_size
            and exists (select from saved_runs where id = target)
    ) page
    where coalesce(bytes_before, 0) < 8000000
$$;

create function public.delete_runs(ids uuid[]) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
    deleted uuid[];
    titles text[];
    details jsonb[];
begin
    with done as (
        delete from runs where project_id = project and id = any(ids) and finished
        returning id, prompt_name, prompt_label, run_details(runs) as about
    ) select array_agg(id), array_agg(prompt_title(prompt_name, prompt_label)), array_agg(about)
    into deleted, titles, details from done;
    return to_json(log_bulk_event('run', 'deleted', deleted, titles,
        case when cardinality(deleted) = 1 then details[1] else '{}' end));
end $$;

create function public.count_demo_rows() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'cases', (select count(*) from cases where project_id = (select my_project()) and is_demo),
        'prompts', (select count(*) from prompts
            where project_id = (select my_project()) and is_demo),
        'runs', (select count(*) from saved_runs
            where project_id = (select my_project()) and is_demo))
$$;

create function public.remove_demo_rows() returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    counts jsonb := public.count_demo_rows();
begin
    delete from runs where project_id = project and is_demo;
    delete from prompts where project_id = project and is_demo;
    delete from cases where project_id = project and is_demo;
    if counts <> '{"cases": 0, "prompts": 0, "runs": 0}' then
        perform log_event('project', 'deleted', null, 'Demo data', counts);
    end if;
    return counts;
end $$;

call evalgate.finish_patch(5, 'runs');
