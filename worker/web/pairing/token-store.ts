const KEY = "slashwire.token";

export function storedToken(): string | undefined {
  try {
    return localStorage.getItem(KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser blocks storage. */
export function storeToken(token: string | undefined): boolean {
  try {
    if (token) localStorage.setItem(KEY, token);
    else localStorage.removeItem(KEY);
    return true;
  } catch {
    return false;
  }
}
