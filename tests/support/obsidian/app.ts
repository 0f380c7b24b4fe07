import { Vault } from './vault';
import { Workspace } from './workspace';

export class App {
  vault = new Vault();
  workspace = new Workspace(this);
  commands = new Map<string, any>();
  settingTabs = new Set<any>();
  secrets = new Map<string, string>();
  trashed: string[] = [];
  private local = new Map<string, string>();

  metadataCache = {
    getFirstLinkpathDest: (path) =>
      this.vault.getFileByPath(`${path}.md`) ?? this.vault.getFileByPath(path),
  };
  secretStorage = {
    getSecret: (id) => this.secrets.get(id) ?? null,
    setSecret: (id, secret) => {
      if (!/^[a-z0-9-]{1,64}$/.test(id)) throw new Error(`The secret id ${id} is invalid.`);
      this.secrets.set(id, secret);
    },
  };

  fileManager = {
    trashFile: async (file) => {
      this.trashed.push(file.path);
      this.vault.adapter.delete(file.path);
    },
  };

  loadLocalStorage = (key) => JSON.parse(this.local.get(key) ?? 'null');
  saveLocalStorage = (key, value) => void this.local.set(key, JSON.stringify(value));
}
