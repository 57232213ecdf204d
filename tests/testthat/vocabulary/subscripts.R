Items <- Either(Numbers, Numbers, Vector, Matrix, Number, Factor, NULL)
Cells <- Either(Matrix, Matrix, Matrix(of = Vector))
Named <- Given(setNames(Vector(5), letters[5:1]))
Labelled <- Given(`dimnames<-`(Matrix(5, 5), list(letters[1:5], letters[5:1])))
Place <- Either(Count(1, 2), Count)
Places <- Either(Counts(k, 1, 2), Place, Counts(k), -Counts(k), Logicals(2), Flag, Factor(k), NULL)
Key <- Either(Strings(k), Strings(1), "b", Factor(k))
Coordinates <- Matrix(k, 2, Counts(n, 1, 2))
Value <- Either(Number, Number, Numbers(k), Numbers(2), Vector(1), NULL)

entry("[", Items[Places], Items[Logicals], Items[Places], Items[], Items[Matrix(of = Counts)])
entry(
  "[",
  Cells[Places, Places, drop = ?Flag], Cells[Places, , drop = ?Flag], Cells[, Places, drop = ?Flag],
  Array[Places, , Places, drop = ?Flag], Cells[Coordinates], Cells[Matrix(of = Logicals)]
)
entry("[", Either(Named, Items)[Key], Either(Labelled, Cells)[Key, Either(Key, Places)])
entry(
  "[[",
  Items[[Either(Place, -Place, Flag)]], Cells[[Place, Place]], Named[[Key]], Labelled[[Key, Place]]
)
entry(
  "[<-",
  local({
    x <- Items
    x[Either(Places, Logicals, Coordinates)] <- Value
    x
  }),
  local({
    x <- Either(Named, Items)
    x[Either(Key, Place)] <- Value
    x
  })
)
entry(
  "[<-",
  local({
    x <- Either(Cells, Labelled)
    x[Places, Either(Places, Place, Key)] <- Value
    x
  }),
  local({
    x <- Cells
    Either(x[Places, ] <- Either(Numbers(m), Value), x[, Places] <- Numbers, x[] <- Value)
    x
  })
)
entry("[[<-", local({
  x <- Either(Items, Cells, Named)
  Either(x[[Either(Place, Key)]] <- Value, x[[Place, Place]] <- Value)
  x
}))
