; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: wrong-call
; reason: argument 1 of the call of @use is {1103823438081, -18374403900871474943, 1334440654591915542993625911497130241, 1103823438081, 7.748604185489348e-304, 4740885567116192841985, 7.748604185489348e-304, 1.53184e-05, 4740885567116192841985} in the source and {1103823438081, -18374403900871474943, 1334440654591915542993625911497130241, 1103823438081, 7.748604185489348e-304, 604444535403413715878145, 7.748604185489348e-304, 1.53184e-05, 604444535403413715878145} in the target
; witness: w1
; known: a fault of LLVM 15, 16, 19 and 22
; note: A memset's bytes become an x86_fp80 constant with another exponent.

define void @f() {
entry:
  %slot = alloca [128 x i8], align 16
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 128, i1 false)
  %load = load { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 }, ptr %slot, align 16
  call void @use({ { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load)
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #0

declare void @use({ { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 })

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

; LLVM 22.1.8: opt-22 -S -passes=sroa gives
; define void @f() {
; entry:
;   %slot.sroa.2 = alloca [2 x i8], align 2
;   %slot.sroa.21 = alloca [9 x i8], align 8
;   %slot.sroa.3 = alloca [15 x i8], align 1
;   %slot.sroa.5 = alloca [10 x i8], align 2
;   %slot.sroa.6 = alloca [8 x i8], align 8
;   %slot.sroa.7 = alloca [6 x i8], align 2
;   %slot.sroa.9 = alloca [6 x i8], align 2
;   %slot.sroa.10 = alloca [6 x i8], align 2
;   call void @llvm.memset.p0.i64(ptr align 2 %slot.sroa.2, i8 1, i64 2, i1 false)
;   call void @llvm.memset.p0.i64(ptr align 8 %slot.sroa.21, i8 1, i64 9, i1 false)
;   call void @llvm.memset.p0.i64(ptr align 1 %slot.sroa.3, i8 1, i64 15, i1 false)
;   %0 = bitcast fp128 0xL01010101010101010101010101010101 to i128
;   call void @llvm.memset.p0.i64(ptr align 2 %slot.sroa.5, i8 1, i64 10, i1 false)
;   %1 = bitcast double 0x0101010101010101 to i64
;   call void @llvm.memset.p0.i64(ptr align 8 %slot.sroa.6, i8 1, i64 8, i1 false)
;   %2 = bitcast x86_fp80 0xK7FFF0101010101010101 to i80
;   call void @llvm.memset.p0.i64(ptr align 2 %slot.sroa.7, i8 1, i64 6, i1 false)
;   %3 = bitcast double 0x0101010101010101 to i64
;   %4 = bitcast half 0xH0101 to i16
;   call void @llvm.memset.p0.i64(ptr align 2 %slot.sroa.9, i8 1, i64 6, i1 false)
;   %5 = bitcast x86_fp80 0xK7FFF0101010101010101 to i80
;   call void @llvm.memset.p0.i64(ptr align 2 %slot.sroa.10, i8 1, i64 6, i1 false)
;   %load.fca.0.0.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } poison, i48 1103823438081, 0, 0
;   %slot.sroa.21.0.slot.sroa.21.8.load.fca.0.1.load = load i65, ptr %slot.sroa.21, align 8
;   %load.fca.0.1.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.0.0.insert, i65 %slot.sroa.21.0.slot.sroa.21.8.load.fca.0.1.load, 0, 1
;   %load.fca.0.2.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.0.1.insert, fp128 0xL01010101010101010101010101010101, 0, 2
;   %load.fca.1.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.0.2.insert, i48 1103823438081, 1
;   %load.fca.2.0.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.1.insert, double 0x0101010101010101, 2, 0
;   %load.fca.2.1.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.2.0.insert, x86_fp80 0xK7FFF0101010101010101, 2, 1
;   %load.fca.2.2.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.2.1.insert, double 0x0101010101010101, 2, 2
;   %load.fca.2.3.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.2.2.insert, half 0xH0101, 2, 3
;   %load.fca.3.insert = insertvalue { { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.2.3.insert, x86_fp80 0xK7FFF0101010101010101, 3
;   call void @use({ { i48, i65, fp128 }, i48, { double, x86_fp80, double, half }, x86_fp80 } %load.fca.3.insert)
;   ret void
; }
