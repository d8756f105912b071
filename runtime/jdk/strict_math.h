#pragma once

// The native functions of java.lang.StrictMath. They reach no safepoint.
namespace shunt::strict {

double sin(double value);
double cos(double value);
double tan(double value);
double log(double value);
double log10(double value);

}  // namespace shunt::strict
