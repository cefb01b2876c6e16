-- The spec agent's runs, each saved again after every step, and the results of its benchmark.

create table evalgate.spec_runs (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null,
    title text not null,
    status text not null check (status in ('running', 'waiting', 'failed', 'delivered')),
    steps integer not null,
    trace text not null,
    created_at timestamptz not null default clock_timestamp(),
    primary key (project_id, id)
);
create index on evalgate.spec_runs (project_id, created_at, id);
call evalgate.secure_table('spec_runs', 'select, insert, update, delete');

create table evalgate.spec_benchmarks (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null,
    title text not null,
    record text not null,
    created_at timestamptz not null default clock_timestamp(),
    primary key (project_id, id)
);
create index on evalgate.spec_benchmarks (project_id, created_at);
call evalgate.secure_table('spec_benchmarks', 'select, insert');

-- `seen_steps` is how many steps the caller last saw stored, and null for a run that is new.
create function public.save_spec_run(spec_row jsonb, seen_steps integer) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    sent spec_runs := jsonb_populate_record(null::spec_runs, spec_row);
    stored spec_runs := (select s from spec_runs s where project_id = project and id = sent.id);
begin
    if stored.trace = sent.trace then
        return 'true';
    elsif stored.id is null and seen_steps is not null then
        raise exception 'This spec run has been deleted.' using errcode = 'PT404';
    elsif stored.id is null then
        insert into spec_runs (project_id, id, title, status, steps, trace)
        values (project, sent.id, sent.title, sent.status, sent.steps, sent.trace);
        perform log_event('spec', 'created', sent.id, sent.title);
    elsif stored.steps is distinct from seen_steps or sent.steps <= stored.steps then
        raise exception 'This spec run went on elsewhere since you opened it. Nothing was overwritten.'
            using errcode = 'PT409';
    else
        update spec_runs set status = sent.status, steps = sent.steps, trace = sent.trace
        where project_id = project and id = sent.id;
    end if;
    if sent.status in ('failed', 'delivered') and sent.status is distinct from stored.status then
        perform log_event('spec', sent.status, sent.id, sent.title);
    end if;
    return 'true';
end $$;

create function public.get_spec_run(spec_id uuid) returns json
language sql stable set search_path = evalgate as $$
    select to_json((select trace from spec_runs where project_id = (select my_project()) and id = spec_id))
$$;

create function public.list_spec_runs(before_time timestamptz, before_id uuid, page_size integer)
returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(page order by created_at desc, id desc), '[]') from (
        select id, title, status, created_at from spec_runs
        where project_id = (select my_project())
            and (created_at, id) < (coalesce(before_time, 'infinity'), before_id)
        order by created_at desc, id desc
        limit page_size
    ) page
$$;

create function public.delete_spec_run(spec_id uuid) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
    deleted text;
begin
    delete from spec_runs where project_id = project and id = spec_id returning title into deleted;
    if found then
        perform log_event('spec', 'deleted', spec_id, deleted);
    end if;
    return 'true';
end $$;

create function public.save_spec_benchmark(benchmark_id uuid, benchmark_title text, benchmark text)
returns json
language plpgsql set search_path = evalgate as $$
begin
    insert into spec_benchmarks (project_id, id, title, record)
    values (lock_project(), benchmark_id, benchmark_title, benchmark)
    on conflict do nothing;
    if found then
        perform log_event('benchmark', 'created', benchmark_id, benchmark_title);
    end if;
    return 'true';
end $$;

create function public.latest_spec_benchmark() returns json
language sql stable set search_path = evalgate as $$
    select to_json((
        select record from spec_benchmarks where project_id = (select my_project())
        order by created_at desc limit 1))
$$;

call evalgate.finish_patch(9, 'specs');
