//! `solve` on a file of many problems, which flow from the file through the solver's threads to the output.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek};
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tourloom::{BatchItem, Options, Problem, Solution};

use super::solve::drawing;
use crate::args::SolveArgs;
use crate::destination::Destination;
use crate::files::lines::{Line, Lines};
use crate::files::{Text, benchmark};
use crate::input::Input;
use crate::progress::StreamBar;
use crate::report::many::{self, Solved, Totals};
use crate::report::{self, print};
use crate::{constrain, export, interrupt, limit, plot};

/// What the flags ask of every line.
struct Rules<'a> {
    args: &'a SolveArgs,
    initial: Option<&'a [u32]>,
}

impl Rules<'_> {
    fn pose(&self, line: &Line) -> Result<Input> {
        let mut input = benchmark::read_line(&line.text())?;
        constrain::apply(&mut input, self.args, self.initial)?;
        limit::apply(&mut input, &Text::decode(Vec::new()), self.args, None)?;
        Ok(input)
    }
}

struct Job<'a> {
    line: Arc<Line>,
    rules: &'a Rules<'a>,
}

impl BatchItem for Job<'_> {
    type Output = Result<Solved>;

    fn stops(&self) -> usize {
        self.line.stop_count()
    }

    fn solve(self, solve: &dyn Fn(&Problem) -> tourloom::Result<Solution>) -> Self::Output {
        let input = self.rules.pose(&self.line)?;
        let solution = solve(&input.problem).map_err(|error| input.explain(&error))?;
        Ok(Solved::new(&input, solution, self.rules.args.json))
    }
}

/// The file that `-o` asks for. It has no name until it is whole.
struct Draft {
    destination: Destination,
    file: BufWriter<File>,
}

pub fn run(args: &SolveArgs, mut lines: Lines, initial: Option<&[u32]>, mut options: Options) -> Result<()> {
    let in_file = || args.file.display().to_string();
    let (picture, mut first) = (args.plot.as_deref().map(|path| plot::destination(path, true)).transpose()?, None);
    let mut draft = args.output.as_deref().map(|path| Draft::new(export::plan_lines(path, args)?)).transpose()?;
    // On a terminal the results themselves show the progress.
    let bar = StreamBar::new(lines.size);
    options.progress = bar.callback().filter(|_| !io::stdout().is_terminal());
    options.cancel = Some(interrupt::on_ctrl_c()?);

    // The lines that are taken and have no result yet.
    let pending = RefCell::new(VecDeque::new());
    let (rules, mut totals) = (Rules { args, initial }, Totals::new(options.exact));
    let (mut reading, mut writing, mut has_ended) = (Ok(()), Ok(()), false);
    let jobs = std::iter::from_fn(|| {
        let line = lines.next().map_err(|error| reading = Err(error)).ok()?;
        has_ended = line.is_none();
        let line = Arc::new(line?);
        pending.borrow_mut().push_back(line.clone());
        Some(Job { line, rules: &rules })
    });
    let mut write = |result: Result<Solved>| -> Result<bool> {
        let line = pending.borrow_mut().pop_front().expect("each result has its line");
        let result = result.map_err(|error| format!("line {}: {error:#}", line.number));
        bar.advance(line.byte_count());
        if let Some(draft) = &mut draft {
            draft.add(&line, result.as_ref().ok().map(|solved| &solved.solution.order[..]))?;
        }
        let number = totals.add(&result);
        if let (1, Ok(solved)) = (number, &result) {
            first = Some((line, solved.solution.clone()));
        }
        Ok(print(&many::entry(number, result, args.json))? || draft.is_some())
    };
    let receive = |result| match write(result).map_err(|error| writing = Err(error)) {
        Ok(true) => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let solver = args.search.solver();
    solver.solve_batch(jobs, &options, receive)?;
    drop((bar, options.progress.take()));
    reading.with_context(in_file).and(writing)?;

    let unsolved = pending.into_inner();
    if !args.json {
        print(&totals.summary(&args.file, has_ended && unsolved.is_empty()))?;
    }
    totals.note().inspect(|note| report::aside("note", note));
    if let Some((picture, (line, solution))) = picture.zip(first) {
        picture.write(drawing(&args.file, &rules.pose(&line)?, &solution, &solver, &options)?.as_bytes())?;
    }
    if let Some(draft) = draft.filter(|_| totals.has_solved()) {
        draft.finish(unsolved, lines)?;
    }
    totals.failure().map_or(Ok(()), |failure| bail!("{}: {failure}", in_file()))
}

impl Draft {
    fn new(destination: Destination) -> Result<Self> {
        Ok(Self { file: BufWriter::new(destination.scratch()?), destination })
    }

    fn add(&mut self, line: &Line, order: Option<&[u32]>) -> Result<()> {
        line.write(order, &mut self.file).with_context(|| self.destination.refusal())
    }

    /// The lines that were not solved stay as they are.
    fn finish(mut self, unsolved: VecDeque<Arc<Line>>, mut rest: Lines) -> Result<()> {
        unsolved.iter().try_for_each(|line| self.add(line, None))?;
        let flushed = rest.write_rest(&mut self.file).and_then(|()| self.file.rewind());
        flushed.with_context(|| self.destination.refusal())?;
        self.destination.stage(self.file.get_ref())?.commit()
    }
}
