-- A live or judged run on its way. Each answer is kept as it arrives, since it has been paid for.
--
-- Only the holder of a job's claim may call models for it, keep answers or save it. The claim
-- expires unless it is renewed, so a job whose process crashed is soon free again.

-- `id` becomes the run's. A project has one job at a time, so a double click or a second tab pays
-- for nothing twice. `stopped` is the reason with which the holder gave up its claim.
create table evalgate.live_jobs (
    project_id uuid not null unique references evalgate.projects on delete cascade,
    id uuid not null,
    plan text not null,
    size integer not null,
    holder uuid not null,
    claimed_until timestamptz not null,
    cancelling boolean not null default false,
    stopped text,
    primary key (project_id, id)
);
call evalgate.secure_table(
    'live_jobs', 'select, insert, update (holder, claimed_until, cancelling, stopped), delete',
    backed_up => false);

create table evalgate.live_attempts (
    project_id uuid not null,
    job_id uuid not null,
    position integer not null,
    attempt text not null,
    primary key (project_id, job_id, position),
    foreign key (project_id, job_id) references evalgate.live_jobs on delete cascade
);
call evalgate.secure_table('live_attempts', 'select, insert, update (attempt), delete', backed_up => false);

-- A crash can leave a job behind whose run is saved. Nothing more may be paid for in it.
create function evalgate.is_saved(job evalgate.live_jobs) returns boolean
language sql stable set search_path = evalgate as $$
    select exists (select from saved_runs where project_id = job.project_id and id = job.id)
$$;

-- Locks the job, which must be the claimant's or, with `may_take`, nobody's.
create function evalgate.lock_live_job(target uuid, claimant uuid, may_take boolean) returns void
language plpgsql set search_path = evalgate as $$
declare
    job live_jobs;
begin
    select * into job from live_jobs where project_id = (select my_project()) and id = target for update;
    if not found or is_saved(job) then
        raise exception 'This run was finished or discarded elsewhere.' using errcode = 'PT404';
    end if;
    if job.holder is distinct from claimant and not (may_take and job.claimed_until <= now()) then
        raise exception 'This run was resumed elsewhere.' using errcode = 'PT409';
    end if;
end $$;

create function public.begin_live_job(
    target uuid, claimant uuid, seconds integer, job_plan text, job_size integer
) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
begin
    delete from live_jobs job where project_id = project and is_saved(job);
    if exists (select from live_jobs where project_id = project and id <> target) then
        raise exception 'Another live or judged run is unfinished. Finish or discard it on Run, under “Call a model”.'
            using errcode = 'PT409';
    end if;
    insert into live_jobs values (project, target, job_plan, job_size, claimant, now() + seconds * interval '1 second')
    on conflict do nothing;
    return 'true';
end $$;

create function public.claim_live_job(target uuid, claimant uuid, seconds integer) returns json
language plpgsql set search_path = evalgate as $$
begin
    perform lock_live_job(target, claimant, may_take => true);
    update live_jobs
    set holder = claimant, claimed_until = now() + seconds * interval '1 second', cancelling = false, stopped = null
    where project_id = (select my_project()) and id = target;
    return 'true';
end $$;

-- Returns whether the holder should stop. A renewal that arrives after the release does not undo it.
create function public.renew_live_job(target uuid, claimant uuid, seconds integer) returns json
language plpgsql set search_path = evalgate as $$
declare
    is_cancelled boolean;
begin
    perform lock_live_job(target, claimant, may_take => false);
    update live_jobs set claimed_until = now() + seconds * interval '1 second'
    where project_id = (select my_project()) and id = target and stopped is null
    returning cancelling into is_cancelled;
    return to_json(coalesce(is_cancelled, true));
end $$;

create function public.release_live_job(target uuid, claimant uuid, reason text) returns json
language sql set search_path = evalgate as $$
    update live_jobs set claimed_until = now(), stopped = reason
    where project_id = (select my_project()) and id = target and holder = claimant;
    select 'true'::json
$$;

-- Only asks: the holder still awaits and keeps the calls in flight.
create function public.cancel_live_job(target uuid) returns json
language sql set search_path = evalgate as $$
    update live_jobs set cancelling = true where project_id = (select my_project()) and id = target;
    select 'true'::json
$$;

create function public.keep_live_attempts(target uuid, claimant uuid, attempt_rows jsonb) returns json
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
declare
    project uuid := my_project();
begin
    perform lock_live_job(target, claimant, may_take => false);
    insert into live_attempts
    select project, target, position, attempt from jsonb_populate_recordset(null::live_attempts, attempt_rows)
    on conflict (project_id, job_id, position) do update set attempt = excluded.attempt;
    return 'true';
end $$;

create function public.get_live_job() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'id', id, 'plan', plan, 'size', size, 'holder', holder, 'claimed_until', claimed_until,
        'is_claimed', claimed_until > now(), 'cancelling', cancelling, 'stopped', stopped)
    from live_jobs job where project_id = (select my_project()) and not is_saved(job)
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

create function public.close_live_job(target uuid, claimant uuid) returns json
language plpgsql set search_path = evalgate set statement_timeout = '60s' as $$
declare
    project uuid := lock_project();
begin
    if exists (select from live_jobs job where project_id = project and id = target and not is_saved(job)) then
        perform lock_live_job(target, claimant, may_take => true);
    end if;
    delete from live_jobs where project_id = project and id = target;
    return 'true';
end $$;

call evalgate.finish_patch(7, 'live');
