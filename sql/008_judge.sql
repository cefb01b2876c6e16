-- Rubrics, and the calibration of a judge against a person's labels.

-- A version never changes, so a label or a judgement always means what it meant.
create table evalgate.rubrics (
    project_id uuid not null references evalgate.projects on delete cascade,
    name text not null,
    version integer not null,
    definition text not null,
    primary key (project_id, name, version)
);
call evalgate.secure_table('rubrics', 'select, insert');

-- An index of saved runs' judgements. `digest` is the same wherever one input got one response.
create table evalgate.judged_responses (
    project_id uuid not null,
    run_id uuid not null,
    position integer not null,
    rubric text not null,
    rubric_version integer not null,
    judge_model text not null,
    digest text not null,
    scores jsonb not null,
    primary key (project_id, run_id, position),
    foreign key (project_id, run_id) references evalgate.runs on delete cascade
);
create index on evalgate.judged_responses (project_id, rubric, rubric_version, digest);
call evalgate.secure_table('judged_responses', 'select, insert');

-- A person's ratings, in the order of the rubric's dimensions. Only the Judge page writes them.
create table evalgate.labels (
    project_id uuid not null references evalgate.projects on delete cascade,
    rubric text not null,
    rubric_version integer not null,
    digest text not null,
    scores jsonb not null,
    created_at timestamptz not null default now(),
    primary key (project_id, rubric, rubric_version, digest)
);
call evalgate.secure_table('labels', 'select, insert, delete');

create function evalgate.index_judgements() returns trigger
language plpgsql set search_path = evalgate set plan_cache_mode = force_custom_plan as $$
begin
    insert into judged_responses
    select project_id, run_id, position, judgement ->> 'rubric', (judgement ->> 'rubric_version')::integer,
        judgement ->> 'judge_model',
        md5(md5(input) || md5(response) || coalesce(record::json #>> '{response,tool_calls}', '')),
        jsonb_path_query_array(judgement, '$.ratings[*].score')
    from result_details, lateral (select (record::json -> 'judgement')::jsonb as judgement offset 0) parsed
    where project_id = new.project_id and run_id = new.id and judgement is not null;
    return null;
end $$;

create trigger index_judgements after update of finished on evalgate.runs for each row
when (new.finished and not old.finished and new.judge_model is not null)
execute function evalgate.index_judgements();

create function public.list_rubrics() returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(definition order by name, version), '[]')
    from rubrics where project_id = (select my_project())
$$;

create function public.add_rubric(rubric_name text, version_number integer, rubric_text text) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
begin
    insert into rubrics values (project, rubric_name, version_number, rubric_text) on conflict do nothing;
    if found then
        perform log_event('rubric', 'created', null, format('%s v%s', rubric_name, version_number));
    elsif not exists (
        select from rubrics
        where project_id = project and name = rubric_name and version = version_number and definition = rubric_text
    ) then
        raise exception 'Version % of the rubric “%” exists already with other content. Nothing was saved.',
            version_number, rubric_name using errcode = 'PT409';
    end if;
    return 'true';
end $$;

create function public.list_judged() returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(kinds order by responses desc, rubric, rubric_version, judge_model), '[]') from (
        select judge_model, rubric, rubric_version, count(distinct digest) as responses
        from judged_responses where project_id = (select my_project())
        group by judge_model, rubric, rubric_version
    ) kinds
$$;

-- In the order of digests, which has nothing to do with the judge's scores. None of those is sent.
create function public.next_to_label(rubric_name text, version_number integer, judge_name text, skipped text[]) returns json
language sql stable set search_path = evalgate as $$
    select json_build_object(
        'digest', digest, 'input', input, 'response', response,
        'case', record::json ->> 'case', 'tool_calls', coalesce(record::json #>> '{response,tool_calls}', '[]'),
        'prompt', (select summary::json #>> '{prompt,text}' from saved_runs r
            where (r.project_id, r.id) = (chosen.project_id, chosen.run_id)))
    from (
        select project_id, run_id, position, digest from judged_responses j
        where project_id = (select my_project()) and rubric = rubric_name and rubric_version = version_number
            and judge_model = judge_name and digest <> all(skipped)
            and not exists (
                select from labels l
                where (l.project_id, l.rubric, l.rubric_version, l.digest)
                    = (j.project_id, j.rubric, j.rubric_version, j.digest))
        order by digest limit 1
    ) chosen join result_details using (project_id, run_id, position)
$$;

create function public.add_label(rubric_name text, version_number integer, response_digest text, ratings jsonb) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
begin
    insert into labels values (project, rubric_name, version_number, response_digest, ratings) on conflict do nothing;
    if found then
        perform log_event('label', 'created', null, format('%s v%s', rubric_name, version_number));
    elsif not exists (
        select from labels where project_id = project and rubric = rubric_name
            and rubric_version = version_number and digest = response_digest and scores = ratings
    ) then
        raise exception 'This response was labelled in another tab meanwhile. That label stays.'
            using errcode = 'PT409';
    end if;
    return 'true';
end $$;

create function public.delete_label(rubric_name text, version_number integer, response_digest text) returns json
language plpgsql set search_path = evalgate as $$
declare
    project uuid := lock_project();
begin
    delete from labels
    where project_id = project and rubric = rubric_name and rubric_version = version_number and digest = response_digest;
    if found then
        perform log_event('label', 'deleted', null, format('%s v%s', rubric_name, version_number));
    end if;
    return 'true';
end $$;

-- Each labelled response once, beside this judge's latest scores for it.
create function public.list_labelled(rubric_name text, version_number integer, judge_name text) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(pairs), '[]') from (
        select distinct on (digest) j.run_id, j.position, l.scores as person, j.scores as judge
        from labels l
            join judged_responses j using (project_id, rubric, rubric_version, digest)
            join saved_runs r on (r.project_id, r.id) = (j.project_id, j.run_id)
        where l.project_id = (select my_project()) and rubric = rubric_name and rubric_version = version_number
            and j.judge_model = judge_name
        order by digest, r.created_at desc, j.position
    ) pairs
$$;

call evalgate.finish_patch(8, 'judge');
