// The names of the functions that have each habit. A name that is missing only makes a workload
// less sure.
#include "runtime/habits.h"

#include <stdint.h>
#include <string.h>

#include "ir/arena.h"

static const char *const names[HABIT_COUNT] = {
    [HABIT_IDLE] =
        ("quote bquote substitute expression ~ :: ::: missing nargs stop on.exit is.null "
         "is.numeric is.logical is.integer is.character is.complex is.function is.list is.vector "
         "is.matrix is.array is.factor is.data.frame inherits match.arg"),
    [HABIT_PASSES] = "{ ( invisible identity force stopifnot isTRUE isFALSE",
    [HABIT_JUMPS] = "return break next",
    [HABIT_ASSIGNS] = "<- = <<-",
    [HABIT_CHOOSES] = "if switch ||",
    [HABIT_AND] = "&&",
    [HABIT_REMAINDER] = "%%",
    [HABIT_EQUALS] = "==",
    [HABIT_FOR] = "for",
    [HABIT_WHILE] = "while repeat",
    [HABIT_REPLICATE] = "replicate",
    [HABIT_FOREACH] = "%do%",
    [HABIT_PIPE] = "%>%",
    [HABIT_FIELD] = "$",
    [HABIT_FUNCTION] = "function",
    [HABIT_ARITHMETIC] = "+ - * / ^ %/%",
    [HABIT_KEEPS_VALUE] =
        ("abs floor ceiling trunc round as.integer as.numeric as.double as.vector"),
    [HABIT_ELEMENTWISE] =
        ("!= < <= > >= & | ! xor sqrt sign is.na is.nan is.finite is.infinite as.logical as.matrix "
         "drop t rev which cumsum cumprod cummin cummax unname Re Im Conj"),
    [HABIT_COSTLY] =
        ("exp expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh gamma "
         "lgamma beta lbeta choose lchoose factorial lfactorial Mod Arg ifelse pmin pmax diff sort "
         "order rank %in% match rowSums colSums rowMeans colMeans dnorm pnorm qnorm dlnorm dexp "
         "dgamma dbeta dt dunif dbinom dpois dnbinom dweibull dlogis plogis qlogis "
         "tapply ave table split rowsum factor cut filter"),
    [HABIT_SUMMARY] = "sum prod min max mean var sd median any all anyNA which.min which.max",
    [HABIT_LENGTH] = "length",
    [HABIT_ROWS] = "nrow NROW",
    [HABIT_COLUMNS] = "ncol NCOL",
    [HABIT_ELEMENT] = "[[",
    [HABIT_EXTENTS] = "dim",
    [HABIT_WRAPS] = "list names dimnames rownames colnames levels setNames",
    [HABIT_ALONG] = "seq_along",
    [HABIT_COLON] = ":",
    [HABIT_COUNTED] = "seq_len numeric double integer logical character",
    [HABIT_DRAWS] = ("runif rnorm rlnorm rexp rgamma rbeta rt rchisq rf rcauchy rlogis rweibull "
                     "rbinom rnbinom rpois rgeom rhyper"),
    [HABIT_SHAPED] = "matrix array vector rep rep_len rep.int seq seq.int sample sample.int",
    [HABIT_JOINS] = "c cbind rbind",
    [HABIT_SUBSET] = "[",
    [HABIT_PAIRS] = "outer %o% dist tcrossprod",
    [HABIT_PRODUCT] = "%*% crossprod solve",
    [HABIT_MODEL] = ("lm glm aov t.test wilcox.test chisq.test cor.test prop.test binom.test "
                     "fisher.test var.test kruskal.test shapiro.test ks.test acf arima.sim"),
    [HABIT_APPLY] =
        ("sapply lapply vapply mapply Map Reduce Filter map map_dbl map_int map_lgl map_chr map2 "
         "map2_dbl map2_int map2_lgl map2_chr walk reduce accumulate"),
    [HABIT_APPLY_MARGIN] = "apply",
};

// Microseconds that R 4.2 takes over a call with five elements, on a processor of 3 GHz.
static const struct {
  double overhead;
  const char *names;
} closures[] = {
    {0.7, "matrix array cbind rbind %in% which rev t"},
    {2, "mean rowSums colSums rowMeans colMeans diff outer %o% pmin pmax sample as.matrix seq"},
    {5, "var sd rank order median solve dist"},
    {15, "sort factor rowsum split"},
    {40, "cut table tapply ave"}};

// An open hash table. R never frees or moves a symbol.
enum { SLOTS = 1021 };
typedef struct {
  SEXP symbol;
  Habit habit;
  double overhead;
} Entry;
static Entry table[SLOTS];

static Entry *entry_for(SEXP symbol) {
  uintptr_t at = (uintptr_t)symbol % SLOTS;
  while (table[at].symbol && table[at].symbol != symbol) at = (at + 1) % SLOTS;
  return &table[at];
}

static void enter_names(const char *words, Habit habit, double overhead) {
  for (const char *word = words; *word; word += strspn(word, " ")) {
    int length = (int)strcspn(word, " ");
    SEXP symbol = Rf_installTrChar(PROTECT(Rf_mkCharLen(word, length)));
    UNPROTECT(1);
    Entry *entry = entry_for(symbol);
    *entry = (Entry){symbol, habit ? habit : entry->habit, overhead};
    word += length;
  }
}

static const Entry *entry_of(SEXP name) {
  static bool is_filled;
  for (Habit habit = HABIT_UNKNOWN + 1; !is_filled && habit < HABIT_COUNT; habit++)
    enter_names(names[habit], habit, 0);
  for (int i = 0; !is_filled && i < COUNT_OF(closures); i++)
    enter_names(closures[i].names, HABIT_UNKNOWN, closures[i].overhead);
  is_filled = true;
  return entry_for(name);
}

Habit habit_of(SEXP name) { return entry_of(name)->habit; }
double overhead_of(SEXP name) { return entry_of(name)->overhead; }
