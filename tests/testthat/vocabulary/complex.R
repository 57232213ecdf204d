Any <- Either(Complexes, Complexes, Complex, Matrix(of = Complexes), Numbers, Number)
Part <- Either(Numbers, Number, Numbers(m))
Mixed <- Either(Complexes, Complex, Numbers, Number)

entry(
  "complex", f(real = Part, imaginary = Part),
  f(length.out = ?Count, real = ?Part, imaginary = ?Part)
)
entry("complex", f(modulus = Part, argument = ?Part), tolerance = 1e-15)
entry(c("is.complex", "as.complex"), f(x = Either(Any, Vector)))
entry(c("Re", "Im", "Conj"), f(z = Any))
entry(c("Mod", "Arg"), f(z = Any), tolerance = 3e-16)

# What the methods for complex numbers stand in for.
entry(c("+", "-"), f(Complexes, Any), f(Any, Complex), f(Complexes), mixes_nan = TRUE)
entry(c("*", "/"), f(Complexes, Any), f(Any, Complex), tolerance = 1e-15)
entry("^", f(Complexes, Either(2, 3L, -1, 0.5, Count)), f(Mixed, Complex), tolerance = 1e-13)
entry(c("==", "!="), f(Complexes, Any), f(Any, Complex))
entry(c("sum", "mean"), f(Complexes, na.rm = ?Flag), tolerance = 1e-15, scale = largest_argument)
entry("prod", f(Complexes, ?Mixed, na.rm = ?Flag), tolerance = 1e-14)
entry("c", f(Complexes, Mixed, ?NA), f(Mixed, Complex))
entry("ifelse", f(Logicals, Complexes, Either(Mixed, NA)), f(Logicals, Mixed, Complex))
entry("[", (f)(Complexes, Either(Counts, Count, Logicals)))
entry("[<-", local({
  x <- Either(Complexes, Mixed)
  x[Either(Count(1, 9), Logicals)] <- Either(Complex, Mixed, NA)
  x
}))
