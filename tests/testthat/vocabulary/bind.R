Piece <- Either(Numbers, Numbers, Number, Matrix(n, n), Vector, NULL, Numbers(m), -Numbers, Factor)
Level <- Either(0, 1, 2, Count(0, 2))

entry("cbind", f(Either(Matrix, Piece), ?Piece, a = ?Piece, deparse.level = ?Level))
entry("rbind", f(Either(Matrix(m, n), Piece), ?Piece, a = ?Piece, deparse.level = ?Level))
entry("cbind", f(Matrix, Matrix(n, k)), f(Matrix(n, 0), Piece), f(Matrix(0, m), Numbers(0)))
entry("rbind", f(Matrix, Matrix(k, m)), f(Matrix(0, n), Piece), f(Numbers(0), Matrix))
