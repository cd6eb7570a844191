//! What the compiler's name for a type proves about the type's `Debug` text.

#[derive(Debug, PartialEq)]
pub enum Type {
    /// It holds no matrix and no hash map.
    Plain,
    List(Box<Type>),
    Tuple(Vec<Type>),
    /// The first field in its brackets has this type, as in `Some(…)` and `Cell { value: … }`.
    Holder(Box<Type>),
    Result(Box<[Type; 2]>),
    /// A set has no `value`.
    Map {
        hashed: bool,
        key: Box<Type>,
        value: Option<Box<Type>>,
    },
    FixedMatrix {
        entry: Box<Type>,
        shape: Shape,
    },
    DynamicMatrix(Box<Type>),
    View(View),
    /// A rotation, a decomposition, an iterator over matrices or the like, in which each list of lists is a matrix.
    Nalgebra,
    /// A struct or an enum. It is `ordered` if it is generic over ordered maps only.
    Unknown {
        ordered: bool,
    },
}

/// Rows and columns.
pub type Shape = (usize, usize);

#[derive(Debug, PartialEq)]
pub struct View {
    pub entry: String,
    /// Rows, columns and their two strides, where the type fixes them.
    pub constants: [Option<usize>; 4],
}

const PRIMITIVES: &str =
    "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize !";

impl Type {
    pub fn parse(name: &str) -> Type {
        let name = name.trim_start_matches('&');
        if let Some(referent) = name.strip_prefix("mut ") {
            return Type::parse(referent);
        }
        if let Some(inside) = enclosed(name, '[', ']') {
            return Type::parse(split(inside, ';')[0]).within(Type::List);
        }
        if let Some(inside) = enclosed(name, '(', ')') {
            let fields: Vec<_> = split(inside, ',').into_iter().map(Type::parse).collect();
            let is_plain = fields.iter().all(|field| *field == Type::Plain);
            return if is_plain { Type::Plain } else { Type::Tuple(fields) };
        }
        let (path, arguments) = generic(name);
        let last = path.rsplit("::").next().unwrap_or(path);
        let known = match path.split("::").next() {
            _ if PRIMITIVES.split(' ').any(|primitive| primitive == name) => Some(Type::Plain),
            Some("core" | "alloc" | "std") if is_iterator(path) => iterator(name),
            Some("core" | "alloc" | "std" | "hashbrown" | "indexmap") => standard(last, &arguments),
            Some("nalgebra") => nalgebra(last, &arguments),
            Some("docbuild") if last == "Rows" => Some(Type::Plain),
            // It prints its arrays by rows.
            Some("ndarray") if !name.contains("nalgebra") && !name.contains("Hash") => {
                Some(Type::Plain)
            }
            _ => None,
        };
        let has_order = ["BTree", "IndexMap", "IndexSet"].iter().any(|map| name.contains(map));
        known.unwrap_or(Type::Unknown { ordered: has_order && !name.contains("Hash") })
    }

    fn within(self, container: fn(Box<Type>) -> Type) -> Type {
        if self == Type::Plain { self } else { container(Box::new(self)) }
    }
}

fn standard(name: &str, arguments: &[&str]) -> Option<Type> {
    let argument = |index: usize| arguments.get(index).map(|name| Type::parse(name));
    let hashed = name.starts_with("Hash");
    Some(match name {
        "String" | "PathBuf" | "Path" | "OsString" | "Duration" | "PhantomData" => Type::Plain,
        "Box" | "Rc" | "Arc" | "Cow" | "Pin" | "Ref" | "RefMut" | "MutexGuard" | "Wrapping"
        | "RwLockReadGuard" | "RwLockWriteGuard" => argument(0)?,
        "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap" => argument(0)?.within(Type::List),
        "Option" | "Reverse" | "Cell" | "RefCell" | "OnceCell" | "OnceLock" | "LazyCell"
        | "LazyLock" | "Mutex" | "RwLock" | "Bound" => argument(0)?.within(Type::Holder),
        "Result" => Type::Result(Box::new([argument(0)?, argument(1)?])),
        "HashMap" | "BTreeMap" | "IndexMap" => {
            Type::Map { hashed, key: argument(0)?.into(), value: Some(argument(1)?.into()) }
        }
        "HashSet" | "BTreeSet" | "IndexSet" => {
            Type::Map { hashed, key: argument(0)?.into(), value: None }
        }
        _ => return None,
    })
}

fn is_iterator(path: &str) -> bool {
    let names = ["::iter::", "Iter", "Drain", "Keys", "Values"];
    ["core::", "alloc::", "std::"].iter().any(|root| path.starts_with(root))
        && names.iter().any(|name| path.contains(name))
}

/// std's iterators print what is left of their source, each in a layout of its own. So a list of
/// lists there is a matrix if the source has no other lists.
fn iterator(name: &str) -> Option<Type> {
    let mut sources = Vec::new();
    add_sources(name, &mut sources);
    let is_scalar = |name: &str| {
        PRIMITIVES.split(' ').any(|it| it == name)
            || name == "alloc::string::String"
            || name.starts_with("num_complex::Complex<")
    };
    let is_matrix = |name: &str| match Type::parse(name) {
        Type::DynamicMatrix(_) => generic(name).1.first().is_some_and(|entry| is_scalar(entry)),
        Type::List(item) if !matches!(*item, Type::FixedMatrix { .. }) => false,
        Type::FixedMatrix { .. } | Type::List(_) => {
            let storage = name.split_once("ArrayStorage<");
            storage.is_some_and(|(_, arguments)| is_scalar(split(arguments, ',')[0]))
        }
        _ => false,
    };
    // It also prints an item, whose type a function may have changed.
    let peeks = name.contains("Peekable<") && name.contains("Map");
    if peeks {
        None
    } else if sources.iter().all(|name| Type::parse(name) == Type::Plain) {
        Some(Type::Plain)
    } else {
        sources.iter().all(|name| is_scalar(name) || is_matrix(name)).then_some(Type::Nalgebra)
    }
}

/// The types of the values that an iterator draws on, through its adapters.
fn add_sources<'a>(name: &'a str, sources: &mut Vec<&'a str>) {
    let name = name.trim_start_matches('&').trim_start_matches("mut ");
    let (path, mut parts) = generic(name);
    if let Some(fields) = enclosed(name, '(', ')') {
        parts = split(fields, ',');
    } else if name.ends_with("{{closure}}") || name.parse::<usize>().is_ok() {
        return;
    } else if !is_iterator(path) && !path.starts_with("core::ops::range::") {
        return sources.push(name);
    }
    parts.into_iter().for_each(|part| add_sources(part, sources));
}

fn nalgebra(name: &str, arguments: &[&str]) -> Option<Type> {
    Some(match (name, arguments) {
        ("Matrix", [.., inner]) | ("Unit", [inner]) => Type::parse(inner),
        ("ArrayStorage", [entry, rows, columns]) => Type::FixedMatrix {
            entry: Type::parse(entry).into(),
            shape: (rows.parse().ok()?, columns.parse().ok()?),
        },
        ("VecStorage", [entry, ..]) => Type::DynamicMatrix(Type::parse(entry).into()),
        ("ViewStorage" | "ViewStorageMut", &[entry, rows, columns, down, across]) => {
            let constant = |dimension| generic(dimension).1.first()?.parse().ok();
            let constants = [rows, columns, down, across].map(constant);
            Type::View(View { entry: entry.into(), constants })
        }
        _ => Type::Nalgebra,
    })
}

/// The shapes of the fixed-size matrices that a type's name mentions anywhere.
pub fn mentioned_shapes(name: &str) -> Vec<Shape> {
    let shape = |after: &str| match split(after, ',')[..] {
        [_, rows, columns] => Some((rows.parse().ok()?, columns.parse().ok()?)),
        _ => None,
    };
    name.split("ArrayStorage<").skip(1).filter_map(shape).collect()
}

fn enclosed(name: &str, opener: char, closer: char) -> Option<&str> {
    name.strip_prefix(opener)?.strip_suffix(closer)
}

/// The path of `path<A, B>`, and its arguments without lifetimes.
fn generic(name: &str) -> (&str, Vec<&str>) {
    let Some((path, arguments)) = name.split_once('<') else { return (name, Vec::new()) };
    let mut arguments = split(arguments, ',');
    arguments.retain(|argument| !argument.starts_with('\''));
    (path, arguments)
}

/// Splits at each `separator` outside brackets, up to a bracket that closes with none open.
fn split(list: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut end, mut depth) = (Vec::new(), 0, list.len(), 0);
    for (at, c) in list.char_indices() {
        match c {
            '>' if list[..at].ends_with('-') => {}
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' if depth == 0 => {
                end = at;
                break;
            }
            '>' | ')' | ']' => depth -= 1,
            _ if c == separator && depth == 0 => {
                parts.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    let last = list[start..end].trim();
    if !last.is_empty() || parts.is_empty() {
        parts.push(last);
    }
    parts
}
