-- A live or judged run on its way. Each answer is kept as it arrives, since it has been paid for.

-- `id` becomes the run's. Once that is saved, only the parameters stay, for "retry errors".
create table evalgate.live_jobs (
    project_id uuid not null references evalgate.projects on delete cascade,
    id uuid not null,
    plan text,
    parameters text not null,
    size integer not null,
    primary key (project_id, id)
);
create unique index on evalgate.live_jobs (project_id) where plan is not null;
call evalgate.secure_table('live_jobs', 'select, insert, update (plan), delete', backed_up => false);

create table evalgate.live_attempts (
    project_id uuid not null,
    job_id uuid not null,
    position integer not null,
    attempt text not null,
    primary key (project_id, job_id, position),
    foreign key (project_id, job_id) references evalgate.live_jobs on delete cascade
);
call evalgate.secure_table('live_attempts', 'select, insert, update (attempt), delete', backed_up => false);

-- A project has one job at a time, so a double click or a second tab pays for nothing twice.
create function public.begin_live_job(target uuid, job_plan text, job_parameters text, job_size integer) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
begin
    if exists (select from live_jobs where project_id = project and plan is not null and id <> target) then
        raise exception 'Another live or judged run is unfinished. Finish or discard it on Run, under “Call a model”.'
            using errcode = 'PT409';
    end if;
    insert into live_jobs values (project, target, job_plan, job_parameters, job_size) on conflict do nothing;
    return 'true';
end $$;

create function public.keep_live_attempts(target uuid, attempt_rows jsonb) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
declare
    project uuid := my_project();
begin
    perform from live_jobs where project_id = project and id = target and plan is not null for share;
    if not found then
        raise exception 'This run was finished or discarded elsewhere.' using errcode = 'PT404';
    end if;
    insert into live_attempts
    select project, target, position, attempt from jsonb_populate_recordset(null::live_attempts, attempt_rows)
    on conflict (project_id, job_id, position) do update set attempt = excluded.attempt;
    return 'true';
end $$;

create function public.get_live_job() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object('id', id, 'plan', plan, 'size', size)
    from live_jobs where project_id = (select my_project()) and plan is not null
$$;

create function public.get_live_parameters(target uuid) returns json
language sql stable set search_path = evalgate as $$
    select json_build_object('parameters', parameters)
    from live_jobs where project_id = (select my_project()) and id = target
$$;

-- Up to `page_size` attempts from position `start`, fewer once they pass 8 MB.
create function public.get_live_attempts(target uuid, start integer, page_size integer) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(attempt order by position), '[]') from (
        select position, attempt,
            sum(octet_length(attempt)) over (order by position) - octet_length(attempt) as bytes_before
        from live_attempts
        where project_id = (select my_project()) and job_id = target
            and position >= start and position < start + page_size
    ) page
    where bytes_before < 8000000
$$;

create function public.close_live_job(target uuid) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
begin
    update live_jobs set plan = null where project_id = project and id = target;
    delete from live_attempts where project_id = project and job_id = target;
    delete from live_jobs j
    where project_id = project and plan is null
        and not exists (select from saved_runs where project_id = project and id = j.id);
    return 'true';
end $$;

call evalgate.finish_patch(7, 'live');
